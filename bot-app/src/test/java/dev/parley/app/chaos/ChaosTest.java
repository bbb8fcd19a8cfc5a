package dev.parley.app.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The short seed. {@link ChaosRun} has the long ones. */
@Order(1)
@Execution(ExecutionMode.CONCURRENT)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ChaosTest {
  @Test
  void aKillAmongOtherFaultsLosesAndDoublesNothing(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path home) throws Exception {
    try (Site site = new Site(home, Site.Store.SQLITE)) {
      Verdict verdict = new Chaos(site, new Chaos.Plan(1, 1, 24, 1, 0, 0)).run();

      assertThat(verdict.faults).as("%s; see %s", verdict, home).isEmpty();
      assertThat(verdict.givenUp).isEmpty();
    }
  }
}
