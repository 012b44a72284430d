package dev.sqlveil.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Two databases that differ only in what the policy hides, so must give the same replies. */
final class TwoWorlds implements AutoCloseable {
  private static final Pattern MARKER = Pattern.compile("canary|denied-|7654321");

  private final Side first;
  private final Side second;

  /** One database, and the tokens of its {@code lookup} values. */
  private record Side(Guarded guarded, GuardedDatabase door, List<String> tokens) {
    static Side of(TestDatabase database, Policy policy) {
      Guarded guarded = new Guarded(database);
      GuardedDatabase door = guarded.under(policy);
      List<String> tokens =
          door.select(World.LOOKUP_VALUES).rows().stream()
              .map(row -> String.valueOf(row.get(0)))
              .filter(cell -> cell.startsWith("<token:"))
              .toList();
      return new Side(guarded, door, tokens);
    }

    /** The reply without the database's name, and with each token as the place of its value. */
    String neutral(Answer answer) {
      String json = answer.json().replace(guarded.database().name(), "world");
      for (String token : tokens) {
        json = json.replace(token, "<value " + tokens.indexOf(token) + ">");
      }
      return json;
    }
  }

  /** The first world's answer, and what went wrong, if anything did. */
  record Comparison(Answer answer, Optional<Outcome> fault) {}

  TwoWorlds(Engine engine, Policy policy) {
    World other = policy.lookup().isEmpty() ? World.SECOND : World.SECOND_FOR_LOOKUP;
    first = Side.of(World.FIRST.create(engine), policy);
    second = Side.of(other.create(engine), policy);
  }

  TestDatabase firstDatabase() {
    return first.guarded().database();
  }

  GuardedDatabase firstDoor() {
    return first.door();
  }

  Comparison compare(Function<GuardedDatabase, Answer> call, boolean inOrder) {
    Answer answer = call.apply(first.door());
    String left = first.neutral(answer);
    String right = second.neutral(call.apply(second.door()));
    String kind = "";
    if (MARKER.matcher(left + right).find()) {
      kind = "secret shown";
    } else if ((left + right).contains("<token:")) {
      kind = "token of another value";
    } else if (!left.equals(right) && (inOrder || !sorted(left).equals(sorted(right)))) {
      kind = "worlds differ";
    }
    return new Comparison(
        answer,
        kind.isEmpty()
            ? Optional.empty()
            : Optional.of(new Outcome(kind, left + "\n    " + right)));
  }

  private static List<Object> sorted(String json) {
    JsonNode reply = Resources.jsonLines(json).get(0);
    List<String> rows = reply.path("rows").valueStream().map(JsonNode::toString).sorted().toList();
    return List.of(reply.path("columns"), rows, reply.path("error"));
  }

  @Override
  public void close() {
    first.guarded().close();
    second.guarded().close();
  }
}
