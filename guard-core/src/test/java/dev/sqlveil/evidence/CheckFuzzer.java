package dev.sqlveil.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.snapshot.Snapshots;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Jazzer's target: any bytes get a verdict. It reaches no database: {@link #main} writes the
 * catalogs and a first corpus into a folder, which is the target's argument.
 */
public final class CheckFuzzer {
  private static CheckFuzzer instance;

  private final List<SqlGuard> withCatalog;
  private final SqlGuard withoutCatalog;

  CheckFuzzer(Path folder) throws IOException {
    Catalog shop = Snapshots.read(folder.resolve("shop.json"));
    Catalog world = Snapshots.read(folder.resolve("world.json"));
    Dialect dialect = shop.dialect();
    withCatalog =
        List.of(
            SqlGuard.of(
                dialect, shop, ConformanceCase.policy(Engine.valueOf(dialect.name()), false)),
            SqlGuard.of(dialect, world, World.LOOKUP_POLICY));
    withoutCatalog = SqlGuard.of(dialect);
  }

  /** Takes an engine's name and a folder. */
  public static void main(String[] arguments) throws IOException {
    Engine engine = Engine.valueOf(arguments[0].toUpperCase(Locale.ROOT));
    Path corpus = Files.createDirectories(Path.of(arguments[1], "corpus"));
    writeCatalogs(engine, corpus.getParent());
    List<String> seeds = seeds(engine);
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(corpus.resolve("seed-" + i), seeds.get(i));
    }
  }

  static void writeCatalogs(Engine engine, Path folder) throws IOException {
    try (Guarded shop = new Guarded(TestDatabase.shop(engine));
        Guarded world = new Guarded(World.FIRST.create(engine))) {
      Files.writeString(
          folder.resolve("shop.json"), Snapshots.toJson(shop.under(Policy.defaults()).catalog()));
      Files.writeString(
          folder.resolve("world.json"), Snapshots.toJson(world.under(Policy.defaults()).catalog()));
    }
  }

  public static void fuzzerInitialize(String[] arguments) throws IOException {
    instance = new CheckFuzzer(Path.of(arguments[0]));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    instance.check(new String(input, UTF_8));
  }

  /** The conformance cases and generated queries. */
  static List<String> seeds(Engine engine) {
    List<String> seeds = new ArrayList<>();
    ConformanceCase.of(engine).forEach(each -> seeds.add(each.sql()));
    Dice dice = new Dice(engine, 1);
    seeds.addAll(dice.several(200, 200, new QueryGenerator(dice)::next));
    seeds.addAll(dice.several(400, 400, new ShapeGenerator(dice)::next));
    seeds.addAll(dice.several(100, 100, new TextGenerator(dice)::next));
    return seeds;
  }

  void check(String sql) {
    withCatalog.forEach(guard -> inspect(guard.check(sql), sql));
    withoutCatalog.checkScript(sql).forEach(statement -> inspect(statement.verdict(), sql));
  }

  private static void inspect(Verdict verdict, String sql) {
    for (Violation violation : verdict.violations()) {
      if (violation.code().equals("internal_error")
          || violation.line() < 1
          || violation.column() < 1) {
        throw new AssertionError(violation + " for: " + sql);
      }
    }
    if (verdict.allowed() != verdict.violations().isEmpty()) {
      throw new AssertionError("a refusal without a reason for: " + sql);
    }
  }
}
