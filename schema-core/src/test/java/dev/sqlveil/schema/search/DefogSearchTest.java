package dev.sqlveil.schema.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Prints the search figures of docs/schema.md. Tune on {@link Defog#TUNING} only. */
@EnabledIfEnvironmentVariable(named = "SQLVEIL_CORPUS", matches = ".+")
class DefogSearchTest {
  @Test
  void missesAtMostHalfAsOftenAsBm25() throws Exception {
    Defog defog = Defog.load(Path.of(System.getenv("SQLVEIL_CORPUS"), "defog"));
    Tables tables = Tables.of(defog.catalog());
    SchemaSearch search = SchemaSearch.of(JoinGraph.of(tables));
    Bm25 plain = Bm25.plain(tables.all());
    Bm25 stemmed = Bm25.stemmed(tables.all());
    for (List<String> half : List.of(Defog.TUNING, Defog.HELD_OUT)) {
      for (int top : List.of(10, 5)) {
        int ours = defog.misses(half, question -> search.find(question, top).tables()).size();
        int ofPlain = defog.misses(half, question -> plain.find(question, top)).size();
        int ofStemmed = defog.misses(half, question -> stemmed.find(question, top)).size();
        System.out.printf(
            "%s, %d questions, %d tables, misses in the top %d: BM25 %d, stemmed %d, sqlveil %d%n",
            half, defog.cases(half).size(), tables.all().size(), top, ofPlain, ofStemmed, ours);
        assertThat(ours).isLessThanOrEqualTo(ofPlain / 2).isLessThan(ofStemmed);
      }
    }
  }
}
