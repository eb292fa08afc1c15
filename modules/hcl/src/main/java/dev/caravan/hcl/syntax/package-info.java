/** HCL2's native and JSON syntax: the tree, its parsers and the formatter. */
@NullMarked
package dev.caravan.hcl.syntax;

import org.jspecify.annotations.NullMarked;
