package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnClassifierTest {
  private final ColumnClassifier classifier = ColumnClassifier.defaults();

  @ParameterizedTest
  @ValueSource(
      strings = {"columns.tsv", "columns-second.tsv", "columns-third.tsv", "columns-fourth.tsv"})
  void masksSensitiveColumnsAndFewPlainOnes(String file) throws IOException {
    List<String[]> rows =
        Resources.lines(file).stream().skip(1).map(line -> line.split("\t", -1)).toList();

    double secret = shareMasked(file, rows, "secret", "-");
    double personal = shareMasked(file, rows, "personal", "-");
    double plain = shareMasked(file, rows, "plain", "hard");

    assertThat(secret).isGreaterThanOrEqualTo(0.95);
    assertThat(personal).isGreaterThanOrEqualTo(0.90);
    assertThat(plain).isLessThanOrEqualTo(0.10);
  }

  private double shareMasked(String file, List<String[]> rows, String label, String difficulty) {
    int all = 0;
    int masked = 0;
    List<String> wrong = new ArrayList<>();
    for (String[] row : rows) {
      if (row[4].equals(label) && row[5].equals(difficulty)) {
        boolean isMasked = classifier.classify(row[1], row[2], row[3]).isPresent();
        all++;
        masked += isMasked ? 1 : 0;
        if (isMasked == label.equals("plain")) {
          wrong.add(row[1] + "." + row[2]);
        }
      }
    }
    System.out.printf("%s: %d of %d %s masked; wrong: %s%n", file, masked, all, label, wrong);
    return (double) masked / all;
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
    "t, origin, inet, IP_ADDRESS",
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
    "staff, secretary, text",
    "t, classname, text",
    "t, hotel, text",
    "customers, country, text",
    "t, journalname, text",
    "t, stopwords, text",
    "t, pagerank, text",
    "supplier, s_name, text",
    "t, id_gender, integer",
    "t, fk_token, uuid",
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
