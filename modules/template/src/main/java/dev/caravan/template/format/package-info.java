/** Writing and reading JSON, YAML and TOML as Go's libraries do. */
@NullMarked
package dev.caravan.template.format;

import org.jspecify.annotations.NullMarked;
