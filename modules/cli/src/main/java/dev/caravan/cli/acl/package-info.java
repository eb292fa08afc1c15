@NullMarked
package dev.caravan.cli.acl;

import org.jspecify.annotations.NullMarked;
