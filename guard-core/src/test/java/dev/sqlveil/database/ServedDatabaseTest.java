package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.database.audit.AuditRecord;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a server does to answer sooner must change no answer. */
class ServedDatabaseTest {
  @ParameterizedTest
  @EnumSource
  void warmingUpBuildsTheIndexAndLeavesNoRecord(Engine engine, @TempDir Path cache) {
    TestDatabase shop = sharedShop(engine);
    List<AuditRecord> records = new ArrayList<>();
    GuardedDatabase guarded =
        GuardedDatabase.builder(shop.dataSource(), shopPolicy(shop).build())
            .audit(records::add)
            .indexCache(new IndexCache(cache, "shop"))
            .build();

    guarded.warmUp();

    assertThat(records).isEmpty();
    assertThat(cache).isDirectoryContaining("glob:**.index");
    guarded.select(WarmUp.TABLELESS.replace("#", ""));
    assertThat(records.get(0).tables()).isEmpty();
  }

  @Test
  void aLargeSchemaIsLookedAtAgainInTheBackground() throws Exception {
    StringBuilder tables = new StringBuilder("BEGIN;");
    for (int i = 0; i <= SchemaKeeper.SLOW_LOOK_RELATIONS; i++) {
      tables.append("CREATE TABLE t").append(i).append(" (n);");
    }
    try (TestDatabase database = TestDatabase.create(Engine.SQLITE).execute(tables + "COMMIT")) {
      var keeper = new SchemaKeeper(database.dataSource(), Policy.defaults());
      Schema before = keeper.current(new Cancellation());
      database.execute("CREATE TABLE added (n)");
      var prepared = new CompletableFuture<Schema>();

      assertThat(keeper.whileLookingAgain(Duration.ofMinutes(1), prepared::complete)).isEmpty();
      assertThat(keeper.whileLookingAgain(Duration.ZERO, prepared::complete)).containsSame(before);

      Schema after = prepared.get(60, TimeUnit.SECONDS);
      assertThat(after.guard.check("SELECT n FROM added").allowed()).isTrue();
      assertThat(keeper.current(new Cancellation())).isSameAs(after);
    }
  }
}
