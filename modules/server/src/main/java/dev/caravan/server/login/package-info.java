@NullMarked
package dev.caravan.server.login;

import org.jspecify.annotations.NullMarked;
