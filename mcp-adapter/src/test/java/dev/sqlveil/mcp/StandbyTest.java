package dev.sqlveil.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StandbyTest {
  private final Semaphore replacements = new Semaphore(0);

  @Test
  void aCallThatLastsIsReplacedEvenAfterALongQuiet() throws InterruptedException {
    try (var standby = new Standby(replacements::release)) {
      standby.start();
      for (int quietMillis : new int[] {0, 300}) {
        Thread.sleep(quietMillis);
        assertThat(standby.leaveFor(replacements::acquireUninterruptibly)).isFalse();
      }
    }
  }

  @Test
  void thePostHasOneHolderAfterEachCall() throws InterruptedException {
    var random = new Random(1);
    try (var standby = new Standby(replacements::release)) {
      standby.start();
      for (int call = 0; call < 100; call++) {
        long nanos = TimeUnit.MICROSECONDS.toNanos(random.nextInt(9000));
        if (!standby.leaveFor(() -> LockSupport.parkNanos(nanos))) {
          replacements.acquire();
        }
        assertThat(replacements.availablePermits()).isZero();
      }
    }
  }
}
