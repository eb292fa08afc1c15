@NullMarked
package dev.caravan.api.ui;

import org.jspecify.annotations.NullMarked;
