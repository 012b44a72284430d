package dev.sqlveil.evidence;

import dev.sqlveil.testing.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A quick, seeded stand-in for fuzzing: pieces of real queries, spliced at random. */
class SplicedQueriesTest {
  @ParameterizedTest
  @EnumSource(Engine.class)
  void everyTextGetsAVerdict(Engine engine, @TempDir Path folder) throws IOException {
    CheckFuzzer.writeCatalogs(engine, folder);
    CheckFuzzer target = new CheckFuzzer(folder);
    List<String> seeds = CheckFuzzer.seeds(engine);
    Dice dice = new Dice(engine, Long.getLong("sqlveil.seed", 1));
    for (int i = Integer.getInteger("sqlveil.splices", 3_000); i > 0; i--) {
      String host = dice.pick(seeds);
      String donor = dice.pick(seeds);
      int cut = boundary(host, 0, dice);
      int start = boundary(donor, 0, dice);
      target.check(
          host.substring(0, cut)
              + donor.substring(start, boundary(donor, start, dice))
              + host.substring(dice.chance(50) ? cut : boundary(host, cut, dice)));
    }
  }

  /** Mostly between words, so that the parser is reached as well as the lexer. */
  private static int boundary(String text, int least, Dice dice) {
    int anywhere = dice.between(least, text.length());
    return dice.chance(15) ? anywhere : Math.max(least, text.lastIndexOf(' ', anywhere));
  }
}
