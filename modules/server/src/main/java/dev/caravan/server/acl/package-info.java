@NullMarked
package dev.caravan.server.acl;

import org.jspecify.annotations.NullMarked;
