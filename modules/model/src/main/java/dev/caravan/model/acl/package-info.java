@NullMarked
package dev.caravan.model.acl;

import org.jspecify.annotations.NullMarked;
