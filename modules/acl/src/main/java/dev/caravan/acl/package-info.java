@NullMarked
package dev.caravan.acl;

import org.jspecify.annotations.NullMarked;
