/** A terminal assistant on LangChain4j that answers questions from a guarded database. */
@NullMarked
package dev.sqlveil.examples.assistant;

import org.jspecify.annotations.NullMarked;
