package dev.sqlveil.cli.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlveil.database.Doctor;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://u:p@db_1:6543/shop              | jdbc:postgresql://db_1:6543/shop
          POSTGRESQL+psycopg://u@[::1]/my%20shop     | jdbc:postgresql://[::1]/my+shop
          postgresql:///shop                         | jdbc:postgresql://localhost/shop
          postgresql://a:1,b:2/shop                  | jdbc:postgresql://a:1,b:2/shop
          postgresql://?host=a&port=1&dbname=shop    | jdbc:postgresql://a:1/shop
          postgresql://a/shop%3FsocketFactory=x      | jdbc:postgresql://a/shop%3FsocketFactory%3Dx
          jdbc:mysql://a:3307/shop?user=u            | jdbc:mariadb://a:3307/
          sqlite:shop.db                             | jdbc:sqlite:file:///base/shop.db
          sqlite:///data/a%20b.db                    | jdbc:sqlite:file:///data/a%20b.db
          jdbc:sqlite:file:/data/shop.db?mode=ro     | jdbc:sqlite:file:///data/shop.db
          """)
  void givesTheDriverOnlyTheAddress(String url, String jdbcUrl) {
    assertThat(parse(url).jdbcUrl()).isEqualTo(jdbcUrl);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://u:p%40ss+w%2Frd@h/d                            | password       | p@ss+w/rd
          postgres://u:p@ss/w#rd@h/d                                | password       | p@ss/w#rd
          jdbc:mariadb://h/d?password=100%                          | password       | 100%
          jdbc:postgresql://h/d?user=admin@server&password=p        | user           | admin@server
          postgres://h/d?sslmode=require&channel_binding=require    | channelBinding | require
          postgres://h/d?options=endpoint%3Dep-cool-123             | options        | endpoint=ep-cool-123
          postgres://h/d?options=-c%20search_path%3Dapp,public      | options        | -c search_path=app,public
          postgres://h/d?sslrootcert=system                         | sslmode        | verify-full
          postgres://h/d?sslrootcert=ca.pem                         | sslrootcert    | /base/ca.pem
          postgres://h/d?schema=app&connection_limit=1              | currentSchema  | app
          mysql://h/d?ssl-mode=REQUIRED                             | sslMode        | trust
          mysql://h/d?sslMode=VERIFY_IDENTITY                       | sslMode        | verify-full
          mysql://h/d?ssl={"rejectUnauthorized":true}               | sslMode        | verify-full
          mysql://h/d?sslaccept=strict                              | sslMode        | verify-full
          mysql://h/d?ssl-ca=ca.pem                                 | sslMode        | verify-ca
          mysql://h/d?useSSL=false&allowPublicKeyRetrieval=true     | sslMode        | disable
          mysql://h/d?connect_timeout=3                             | connectTimeout | 3000
          """)
  void readsUrlsAsConsolesPrintThem(String url, String option, String value) {
    assertThat(parse(url).options()).containsEntry(option, value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://h/d?preferQueryMode=canary",
        "postgres://h/d?readOnlyMode=canary",
        "postgres://h/d?sslfactory=canary",
        "postgres://h/d?options=-c%20statement_timeout%3Dcanary",
        "postgres://h/d?options=endpoint%3Da%20--default_transaction_read_only%3Dcanary",
        "postgres://h/d?sslmode=canary",
        "postgres://u:canary?canary@h/d",
        "postgres://u:canary%@h/d",
        "postgres://canary:99999/d",
        "mysql://h/d?allowMultiQueries=canary",
        "mysql://h/d?allowLocalInfile=canary",
        "mysql://h/d?sessionVariables=canary",
        "mysql://h/d?initSql=canary",
        "mysql://address=(host=canary)(pipe=x)/d",
        "mysql://canary",
        "jdbc:mysql:loadbalance://canary/d",
        "sqlite:canary?enable_load_extension=true",
        "sqlite::memory:",
        "canary"
      })
  void refusesWhatIsNotOnTheListAndRepeatsNoValue(String url) {
    assertThatThrownBy(() -> parse(url))
        .isInstanceOf(UrlException.class)
        .hasMessageNotContaining("canary");
  }

  @Test
  void anyEscapedPasswordArrivesAsItWas() {
    Random random = new Random(7);
    String alphabet = "aZ9 @:/?#&=%+,;[]\\\"'é日";
    for (int round = 0; round < 500; round++) {
      StringBuilder password = new StringBuilder();
      random
          .ints(1 + random.nextInt(12), 0, alphabet.length())
          .forEach(i -> password.append(alphabet.charAt(i)));
      String escaped = URLEncoder.encode(password.toString(), UTF_8).replace("+", "%20");

      assertThat(parse("mysql://u:" + escaped + "@h/d").secrets())
          .containsExactly(password.toString());
      assertThat(parse("postgres://h/d?password=" + escaped).secrets())
          .containsExactly(password.toString());
    }
  }

  @Test
  void mysqlEncryptsWhenTheUrlRequiresIt() throws SQLException {
    try (TestDatabase database = TestDatabase.create(Engine.MYSQL);
        Pool pool = new Pool(parse(database.url() + "?ssl-mode=REQUIRED"), 1);
        Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet cipher = statement.executeQuery("SHOW SESSION STATUS LIKE 'Ssl_cipher'")) {
      assertThat(cipher.next()).isTrue();
      assertThat(cipher.getString(2)).isNotEmpty();
    }
  }

  /** A list of hosts is never taken for the loopback address, so it starts by asking for TLS. */
  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aRemoteServerIsReachedWhetherOrNotItOffersTls(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine);
        Pool pool = new Pool(parse(database.url().replaceFirst("@([^/]+)/", "@$1,$1/")), 1);
        Connection connection = pool.getConnection()) {
      assertThat(connection.getCatalog()).isEqualTo(database.name());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://db.example.com/d?ssl=require&user=u                             | ENCRYPTED
          postgres://db.example.com/d                                                       | UNPROTECTED
          postgres://localhost.example.com/d                                                | UNPROTECTED
          postgres://[::1]:5432/d                                                           | LOCAL
          jdbc:mysql://db.example.com/d?useSSL=true&requireSSL=false                        | VERIFIED
          jdbc:mysql://db.example.com/d?requireSSL=true&enabledTLSProtocols=TLSv1.2,TLSv1.3 | ENCRYPTED
          mysql+pymysql://db.example.com/d?ssl_verify_cert=true&ssl_verify_identity=true    | VERIFIED
          """)
  void theRouteIsReadFromTheUrlAlone(String url, Doctor.Route route) {
    assertThat(parse(url).route()).isEqualTo(route);
  }

  private static Endpoint parse(String url) {
    return Endpoint.parse(url, null, Path.of("/base"));
  }
}
