/** Fetches a task's artifacts over HTTP, git and S3, checks them, and unpacks them. */
@NullMarked
package dev.caravan.node.artifact;

import org.jspecify.annotations.NullMarked;
