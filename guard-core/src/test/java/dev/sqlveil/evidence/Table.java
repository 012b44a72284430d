package dev.sqlveil.evidence;

import dev.sqlveil.testing.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A relation, CTE or FROM item as the generator thinks of it.
 *
 * @param rows at most about this many, which keeps joins small
 */
record Table(String name, List<Field> fields, int rows) {
  /** The relations of {@link World} that are not denied. */
  static List<Table> readable(Engine engine) {
    List<Table> tables =
        new ArrayList<>(
            List.of(
                of("people", "id,name,!email,!ssn,!pin,owner_id,!note,total"),
                of("orders", "id,owner_id,email,total,note"),
                of("staff", "id,ssn,note,name,total,pin,email,owner_id"),
                of("mirror", "id,!name,email,!ssn,pin,owner_id,note,!total"),
                of("cards", "!card,id,name"),
                of("charges", "id,!card,pin"),
                of("Odd Table", "id,!Mixed Case,select,!a.b"),
                of("events", "id,!ssn,total"),
                of("contacts", "id,name,!note,owner_id"),
                of("directory", "id,email,!name"),
                of("everyone", "id,!name,ssn"),
                of("spending", "owner_id,n,!pin")));
    if (engine == Engine.POSTGRESQL) {
      tables.add(of("events_low", "id,!ssn,total"));
      tables.add(of("snapshot", "id,!email,ssn"));
    }
    return tables;
  }

  /** A column whose name starts with {@code !} is masked. */
  static Table of(String name, String columns) {
    List<Field> fields =
        Stream.of(columns.split(","))
            .map(
                column -> {
                  String bare = column.replace("!", "");
                  return new Field(bare, Type.of(bare), column.startsWith("!"));
                })
            .toList();
    return new Table(name, fields, 5);
  }

  Table named(String alias) {
    return new Table(alias, fields, rows);
  }
}
