/** The rules of running an allocation, as pure functions: each task's steps, their order, and health. */
@NullMarked
package dev.caravan.node.lifecycle;

import org.jspecify.annotations.NullMarked;
