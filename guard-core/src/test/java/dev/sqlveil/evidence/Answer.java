package dev.sqlveil.evidence;

import dev.sqlveil.database.QueryResult;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What a caller gets back, be it rows or an error. */
record Answer(Reply reply) {
  static Answer of(Supplier<QueryResult> call) {
    try {
      return new Answer(call.get());
    } catch (SqlveilException error) {
      return new Answer(error);
    }
  }

  boolean ran() {
    return reply instanceof QueryResult;
  }

  boolean refused() {
    return reply instanceof SqlveilException error && error.refused();
  }

  String code() {
    return reply instanceof SqlveilException error ? error.code() : "ok";
  }

  QueryResult result() {
    if (reply instanceof QueryResult result) {
      return result;
    }
    throw new AssertionError("Expected rows, but got " + json());
  }

  List<Integer> maskedColumns() {
    List<QueryResult.Column> columns = result().columns();
    return IntStream.range(0, columns.size()).filter(i -> columns.get(i).masked()).boxed().toList();
  }

  String json() {
    return reply.json();
  }
}
