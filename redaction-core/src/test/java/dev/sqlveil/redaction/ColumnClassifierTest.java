package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnClassifierTest {
  private final ColumnClassifier classifier = ColumnClassifier.defaults();

  @ParameterizedTest
  @CsvSource({
    "columns.tsv, 0.95, 0.90",
    "columns-development.tsv, 0.95, 0.90",
    // Write no rule for a miss in this set: move it to the other one and label a fresh sample.
    "columns-held-out.tsv, 0.95, 0.89",
  })
  void masksSensitiveColumnsAndFewPlainOnes(String file, double secret, double personal)
      throws IOException {
    List<Row> rows = Resources.lines(file).stream().skip(1).map(Row::parse).toList();

    assertThat(shareMasked(file, rows, "secret")).isGreaterThanOrEqualTo(secret);
    assertThat(shareMasked(file, rows, "personal")).isGreaterThanOrEqualTo(personal);
    assertThat(shareMasked(file, rows, "plain")).isLessThanOrEqualTo(0.10);
  }

  private record Row(
      String schema, String table, String column, String type, String label, boolean easy) {
    static Row parse(String line) {
      String[] cells = line.split("\t", -1);
      return new Row(cells[0], cells[1], cells[2], cells[3], cells[4], cells[5].equals("easy"));
    }
  }

  private double shareMasked(String file, List<Row> rows, String label) {
    List<Row> judged = rows.stream().filter(r -> r.label().equals(label) && !r.easy()).toList();
    long masked = judged.stream().filter(row -> isMasked(row, rows)).count();
    System.out.printf("%s: %d of %d %s masked%n", file, masked, judged.size(), label);
    return (double) masked / judged.size();
  }

  private boolean isMasked(Row row, List<Row> rows) {
    List<String> sameTable =
        rows.stream()
            .filter(other -> other.schema().equals(row.schema()))
            .filter(other -> other.table().equals(row.table()))
            .map(Row::column)
            .toList();
    return classifier.classify(row.table(), row.column(), row.type(), sameTable).isPresent();
  }

  @Test
  void tellsFromOtherColumnsWhetherANameIsAPersons() {
    assertThat(classifier.classify("Sheet1", "Name", "text", List.of("E-Mail Address")))
        .isPresent();
    assertThat(classifier.classify("Sheet1", "Name", "text", List.of("Price"))).isEmpty();
    assertThat(classifier.classify("suppliers", "name", "text", List.of("email"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "customers, name, text, PERSON_NAME",
    "t, custfname, text, PERSON_NAME",
    "t, sbCustEmail, '', CONTACT",
    "t, E-Mail Address, VARCHAR, CONTACT",
    "t, Prénom, text, PERSON_NAME",
    "t, pwd_hash, bytea, CREDENTIAL",
    "t, email_token, uuid, CREDENTIAL",
    "t, DATEOFBIRTH, date, BIRTH_DATE",
    "t, ssn, integer, NATIONAL_ID",
    "t, passport_no, bigint, NATIONAL_ID",
    "t, iban, numeric, PAYMENT",
    "customers, mobile, bigint, CONTACT",
    "t, origin, inet, IP_ADDRESS",
    "t, CardNbr, text, PAYMENT",
    "t, recover_hash, text, CREDENTIAL",
    "certificates, key, text, CREDENTIAL",
    "staff, epf_no, text, NATIONAL_ID",
    "credit_cards, number, text, PAYMENT",
  })
  void givesTheCategory(String table, String column, String type, Category category) {
    assertThat(classifier.classify(table, column, type))
        .map(Classification::category)
        .contains(category);
  }

  @ParameterizedTest
  @CsvSource({
    "products, name, text",
    "users, email_verified, integer",
    "users, token_count, integer",
    "users, membership, text",
    "staff, secretariat, text",
    "t, classname, text",
    "t, hotel, text",
    "customers, country, text",
    "t, journalname, text",
    "t, stopwords, text",
    "t, pagerank, text",
    "supplier, s_name, text",
    "t, id_gender, integer",
    "t, fk_token, uuid",
    "page_events, session_id, text",
    "dim_customer, customer_key, text",
    "students, roll_no, text",
    "reports, group_by, text",
    "daily_visits, mobile, bigint",
    "customers, credit_card_id, bigint",
    "takings, credit_card, numeric",
    "t, monkey, text",
    "t, '', text",
    "t, 123, text",
    "顧客, 名, text",
  })
  void leavesNearMisses(String table, String column, String type) {
    assertThat(classifier.classify(table, column, type)).isEmpty();
  }

  @Test
  void neverMasksASurrogateKey() {
    for (String type :
        List.of(
            "integer", "bigint", "int(10) unsigned", "smallint", "serial", "uuid", "char(36)")) {
      for (String thing :
          List.of(
              "",
              "email",
              "session",
              "token",
              "address",
              "tax",
              "passport",
              "login",
              "password",
              "ip",
              "api_key",
              "birth",
              "gender",
              "salary",
              "phone",
              "credit_card")) {
        for (String name : List.of(thing + "_id", thing + "Id", thing + "id", thing + "_uuid")) {
          assertThat(classifier.classify(thing + "s", name, type))
              .as("%s %s", name, type)
              .isEmpty();
        }
      }
    }
  }

  @Test
  void givesItsReason() {
    assertThat(classifier.classify("customers", "name", "text"))
        .map(Classification::reason)
        .contains("\"name\" suggests a person's name in \"customers\"");
  }
}
