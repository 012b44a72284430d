package dev.sqlveil.database;

import static dev.sqlveil.database.Fixtures.await;
import static dev.sqlveil.database.Fixtures.cell;
import static dev.sqlveil.database.Fixtures.endlessQuery;
import static dev.sqlveil.database.Fixtures.failure;
import static dev.sqlveil.database.Fixtures.ownPool;
import static dev.sqlveil.database.Fixtures.runningQueries;
import static dev.sqlveil.database.Fixtures.sharedShop;
import static dev.sqlveil.database.Fixtures.shopPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class StoppingTest {
  @ParameterizedTest
  @EnumSource
  void aCancelOrAnInterruptStopsTheQueryInTheDatabase(Engine engine) throws Exception {
    TestDatabase shop = sharedShop(engine);
    try (var pool = new HikariDataSource(ownPool(shop.jdbcUrl(), 2))) {
      GuardedDatabase guarded =
          GuardedDatabase.of(pool, shopPolicy(shop).timeout(Duration.ofHours(1)).build());
      guarded.guard();
      for (boolean interrupt : List.of(false, true)) {
        var cancellation = new Cancellation();
        GuardedDatabase stoppable = guarded.with(Call.of("test").cancellation(cancellation));
        var slow = new FutureTask<>(() -> failure(() -> stoppable.select(endlessQuery())));
        var thread = new Thread(slow);
        thread.start();
        await("it has a connection", () -> pool.getHikariPoolMXBean().getActiveConnections() == 1);
        await("it runs", () -> engine.embedded() || runningQueries(shop) == 1);
        assertThat(cell(guarded.select("SELECT count(*) FROM orders"))).isEqualTo(12L);

        if (interrupt) {
          thread.interrupt();
        } else {
          cancellation.cancel();
        }

        assertThat(slow.get().code()).isEqualTo("cancelled");
        await("nothing runs", () -> runningQueries(shop) == 0);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aNetworkThatFallsSilentEndsInATimeoutAndANewConnection(Engine engine) throws Exception {
    TestDatabase shop = sharedShop(engine);
    try (var relay = new Relay(shop.port());
        var pool =
            new HikariDataSource(
                ownPool(shop.jdbcUrl().replace(":" + shop.port(), ":" + relay.port()), 1))) {
      GuardedDatabase guarded =
          GuardedDatabase.of(pool, shopPolicy(shop).timeout(Duration.ofSeconds(1)).build());
      guarded.select("SELECT 1");

      relay.setSilent(true);
      assertThat(failure(() -> guarded.select("SELECT 1")).code()).isEqualTo("timeout");

      relay.setSilent(false);
      assertThat(cell(GuardedDatabase.of(pool, shopPolicy(shop).build()).select("SELECT 1")))
          .isEqualTo(1L);
    }
  }

  @Test
  void theTimeoutCoversAllFetchesOfACursor() throws Exception {
    TestDatabase shop = sharedShop(Engine.POSTGRESQL);
    GuardedDatabase guarded =
        GuardedDatabase.of(
            shop.dataSource(),
            shopPolicy(shop).maxRows(2000).timeout(Duration.ofMillis(300)).build());
    String slowAfterTheFirstFetch =
        "SELECT CASE WHEN n > 1100 THEN ("
            + endlessQuery()
            + ") END FROM generate_series(1, 1200) n";

    SqlveilException error = failure(() -> guarded.select(slowAfterTheFirstFetch, List.of(), 2000));

    assertThat(error.code()).isEqualTo("timeout");
    assertThat(error).hasMessageContaining("300 ms");
    await("nothing runs", () -> runningQueries(shop) == 0);
  }
}
