@NullMarked
package dev.caravan.ui;

import org.jspecify.annotations.NullMarked;
