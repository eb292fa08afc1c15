/** The bodies of the HTTP API that are not stored records: requests, replies, and rows as the API expands or shortens them. */
@NullMarked
package dev.caravan.model.view;

import org.jspecify.annotations.NullMarked;
