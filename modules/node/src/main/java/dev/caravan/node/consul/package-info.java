@NullMarked
package dev.caravan.node.consul;

import org.jspecify.annotations.NullMarked;
