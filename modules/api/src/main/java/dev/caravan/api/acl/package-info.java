@NullMarked
package dev.caravan.api.acl;

import org.jspecify.annotations.NullMarked;
