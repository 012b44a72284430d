package dev.sqlveil.schema.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaSearchTest {
  private static final Sketch LIBRARY =
      Sketch.of(
          Engine.POSTGRESQL,
          """
          CREATE TYPE binding AS ENUM ('hardcover', 'paperback');
          CREATE TABLE readers (id int PRIMARY KEY, nickname text);
          CREATE TABLE books (id int PRIMARY KEY, title text, cover binding);
          CREATE TABLE copies (id int PRIMARY KEY, b int REFERENCES books);
          CREATE TABLE loans (r int REFERENCES readers, c int REFERENCES copies);
          CREATE TABLE "ShelfLocations" ("aisleNumber" int);
          CREATE TABLE tblpublisher (founded date);
          CREATE TABLE stk (qty int, dept text);
          CREATE TABLE t17 (x int, state text CHECK (state IN ('quarantined', 'ok')));
          CREATE TABLE employees (id int);
          CREATE TABLE orders (id int);
          CREATE TABLE "Bücher_Spenden" (id int);
          CREATE TABLE "顧客注文" (id int);
          CREATE VIEW book_titles AS SELECT title FROM books;
          COMMENT ON TABLE t17 IS 'Overdue fines, waived or collected';
          COMMENT ON COLUMN stk.qty IS 'Counted at the yearly stocktaking';
          """);

  @ParameterizedTest
  @CsvSource({
    "book, books",
    "titles of books, books",
    "BOOK_TITLES, book_titles",
    "shelf location, '\"ShelfLocations\"'",
    "aisle, '\"ShelfLocations\"'",
    "shelflocations, '\"ShelfLocations\"'",
    "raeders, readers",
    "nicknme, readers",
    "publishers, tblpublisher",
    "quantity by department, stk",
    "Which fine was waived?, t17",
    "stocktaking, stk",
    "paperbacks, books",
    "quarantined, t17",
    "staff, employees",
    "order, orders",
    "'Show the readers, and order by their number in descending order', readers",
    "bucher, '\"Bücher_Spenden\"'",
    "注文, '\"顧客注文\"'"
  })
  void ranksFirst(String query, String table) {
    assertThat(LIBRARY.search(query)).startsWith(table);
  }

  @Test
  void bringsTheTablesBetweenTwoMatches() {
    assertThat(LIBRARY.search("nickname and cover").subList(0, 4))
        .containsExactlyInAnyOrder("readers", "loans", "copies", "books");
  }

  @Test
  void theWordItselfBeatsManyTablesNamedAfterASynonymOrAPart() {
    StringBuilder ddl = new StringBuilder("CREATE TABLE t (x int, chargeback_day date);");
    for (int i = 0; i < 30; i++) {
      ddl.append("CREATE TABLE refund%1$d (x int); CREATE TABLE charge%1$d (x int);".formatted(i));
    }
    assertThat(Sketch.of(Engine.SQLITE, ddl.toString()).search("chargebacks")).startsWith("t");
  }

  @Test
  void findsNothingForWhatIsNotThere() {
    assertThat(LIBRARY.search("volcano")).isEmpty();
    assertThat(LIBRARY.search("?! %")).isEmpty();
  }

  @Test
  void anyTextGivesDistinctHitsWithinTheLimit() {
    SchemaSearch search = SchemaSearch.of(LIBRARY.graph());
    List<String> pieces =
        List.of("book", "s", " ", "_", ".", "\"", "`", "[", "É", "注", "😀", "\0", "17", "the", "İ");
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(12), 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
      assertThat(search.find(text.toString(), 4).tables())
          .hasSizeLessThanOrEqualTo(4)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void theCacheIsPrivateAndIsUsedWhileItIsCurrent(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("new/index");
    List<Relation> built = cachedSearch(LIBRARY, file);
    Object identity = Files.readAttributes(file, BasicFileAttributes.class).fileKey();

    assertThat(cachedSearch(LIBRARY, file)).isNotEmpty().isEqualTo(built);
    assertThat(Files.readAttributes(file, BasicFileAttributes.class).fileKey()).isEqualTo(identity);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(file.getParent().toFile().list()).containsExactly("index");
  }

  @Test
  void aStaleCacheIsReplaced(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("index");
    cachedSearch(LIBRARY, file);
    Sketch other = Sketch.of(Engine.SQLITE, "CREATE TABLE fines (amount int)");

    assertThat(other.names(cachedSearch(other, file))).containsExactly("fines");
    assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("paperback");
  }

  @Test
  void aDamagedCacheIsRebuilt(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("index");
    List<Relation> expected = cachedSearch(LIBRARY, file);
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(2);
    for (int round = 0; round < 60; round++) {
      byte[] damaged = Arrays.copyOf(sound, round % 2 == 0 ? round * 7 : sound.length);
      if (round % 2 == 1) {
        damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, damaged);
      assertThat(cachedSearch(LIBRARY, file)).isEqualTo(expected);
      assertThat(file).hasBinaryContent(sound);
    }
  }

  @Test
  void searchWorksWhereTheCacheCannotBeWritten(@TempDir Path folder) throws IOException {
    Path notAFolder = Files.createFile(folder.resolve("file"));
    assertThat(cachedSearch(LIBRARY, notAFolder.resolve("index"))).isNotEmpty();
  }

  private static List<Relation> cachedSearch(Sketch sketch, Path file) {
    return SchemaSearch.cached(sketch.graph(), file).find("fines of raeders", 10).tables();
  }
}
