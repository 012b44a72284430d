package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Guesses references that no foreign key declares. Each table claims the names by which others
 * would refer to it ({@code customer_id}, {@code cust_id}, {@code cid}); a column that ends in a
 * claimed name refers to the claimant. Names are compared without case and separators. Where two
 * tables have an equal claim, nothing is guessed.
 */
final class JoinInference {
  private static final List<String> KEY_WORDS =
      List.of("uuid", "id", "key", "code", "number", "num", "no", "sk", "name");

  /** Long enough to be recognised at the end of an unseparated name: citingpaperid. */
  private static final int DISTINCTIVE_LENGTH = 6;

  private static final Pattern NUMBER_TYPE = Pattern.compile("int|serial|numeric|decimal|number");
  private static final Pattern TEXT_TYPE = Pattern.compile("char|text|clob");

  /** How directly a reference names its table, best first. */
  private enum Directness {
    FULL_NAME,
    NAME_WITHOUT_PREFIX,
    ABBREVIATION,
    PRIMARY_KEY
  }

  /** An empty schema or prefix stands for any. */
  private record Reference(String schema, String tablePrefix, String name) {}

  private record Claim(Relation table, Column column, Directness rank, boolean tied) {}

  /** A name's words, the same run together, and the key word that it ends in, if any. */
  private record Name(List<String> words, String joined, String keyWord) {}

  private final Map<Reference, Claim> claims = new HashMap<>();
  private final Map<String, Name> names = new HashMap<>();
  private final Map<String, String> families = new HashMap<>();

  JoinInference(List<Relation> relations) {
    for (Relation relation : relations) {
      if (!relation.isView() && !relation.system()) {
        claimNames(relation);
      }
    }
  }

  /** The guessed references of those columns that are in no foreign key. */
  List<Join> from(Relation source, Set<String> declared) {
    List<Join> joins = new ArrayList<>();
    for (Column column : source.columns()) {
      Claim claim = declared.contains(column.name()) ? null : claimOn(source, column);
      if (claim != null
          && !claim.tied()
          && !claim.table().name().equals(source.name())
          && comparable(column, claim.column())) {
        joins.add(
            new Join(
                source,
                List.of(column.name()),
                claim.table(),
                List.of(claim.column().name()),
                true));
      }
    }
    return joins;
  }

  private void claimNames(Relation table) {
    List<String> words = read(table.name().name()).words();
    if (words.isEmpty()) {
      return;
    }
    Map<String, Column> keys = keyColumns(table);
    claimEntity(table, String.join("", words), keys, Directness.FULL_NAME);
    if (words.size() > 1 && !Words.isNumber(words.get(1))) {
      String entity = String.join("", words.subList(1, words.size()));
      claimEntity(table, entity, keys, Directness.NAME_WITHOUT_PREFIX);
    }
    keys.forEach(
        (name, column) -> {
          String keyWord = keyWord(name);
          String subject = name.substring(0, name.length() - keyWord.length());
          boolean primary = table.primaryKey().equals(List.of(column.name()));
          if (subject.isEmpty() || (!primary && !table.primaryKey().isEmpty())) {
            return;
          }
          if (words.size() == 1 && words.get(0).startsWith(subject)) {
            claim(name, table, column, Directness.ABBREVIATION);
          } else if (primary) {
            claim(name, table, column, Directness.PRIMARY_KEY);
          }
        });
  }

  /** The columns that end in a key word, by name; c_custkey is also known as custkey. */
  private Map<String, Column> keyColumns(Relation table) {
    Map<String, Column> keys = new HashMap<>();
    for (Column column : table.columns()) {
      Name name = read(column.name());
      if (!name.keyWord().isEmpty()) {
        keys.putIfAbsent(name.joined(), column);
        int prefix = name.words().get(0).length();
        if (name.words().size() > 1 && prefix <= 2) {
          keys.putIfAbsent(name.joined().substring(prefix), column);
        }
      }
    }
    return keys;
  }

  private void claimEntity(
      Relation table, String entity, Map<String, Column> keys, Directness directness) {
    Column primary = null;
    for (Column column : table.columns()) {
      if (table.primaryKey().size() == 1 && table.primaryKey().contains(column.name())) {
        primary = column;
      }
    }
    Set<String> keyWords = new HashSet<>(List.of("id"));
    keys.keySet().forEach(name -> keyWords.add(keyWord(name)));
    for (String singular : singulars(entity)) {
      for (String keyWord : keyWords) {
        Column column = keys.getOrDefault(singular + keyWord, keys.get(keyWord));
        if (column == null && keyWord.equals("id")) {
          column = primary != null ? primary : keys.get(singular.charAt(0) + "id");
        }
        // Beside a key, customer_name is a copy of a name rather than a reference to it.
        boolean label =
            keyWord.equals("name")
                && !(primary == null ? hasOnlyNames(keys) : primary.equals(column));
        // order_items(order_id, item_id) is not the table of items.
        boolean link =
            directness == Directness.NAME_WITHOUT_PREFIX
                && !(primary == null ? keys.containsKey(keyWord) : primary.equals(column));
        if (column != null && !label && !link) {
          claim(singular + keyWord, table, column, directness);
        }
      }
    }
  }

  private static boolean hasOnlyNames(Map<String, Column> keys) {
    return keys.keySet().stream().allMatch(name -> name.endsWith("name"));
  }

  private void claim(String name, Relation table, Column column, Directness directness) {
    Claim claim = new Claim(table, column, directness, false);
    for (Reference reference : scopes(table, name)) {
      claims.merge(reference, claim, JoinInference::stronger);
    }
  }

  private static Claim stronger(Claim held, Claim other) {
    if (held.rank() != other.rank()) {
      return held.rank().compareTo(other.rank()) < 0 ? held : other;
    }
    boolean rivals = !held.table().name().equals(other.table().name());
    return rivals ? new Claim(held.table(), held.column(), held.rank(), true) : held;
  }

  /** Nearest first: crm_contact.account_id means crm_account before billing_account. */
  private List<Reference> scopes(Relation table, String name) {
    String schema = table.name().schema();
    List<String> words = read(table.name().name()).words();
    Reference inSchema = new Reference(schema, "", name);
    Reference anywhere = new Reference("", "", name);
    return words.size() > 1
        ? List.of(new Reference(schema, words.get(0), name), inSchema, anywhere)
        : List.of(inSchema, anywhere);
  }

  private @Nullable Claim claimOn(Relation source, Column column) {
    Name read = read(column.name());
    List<String> words = read.words();
    String name = read.joined();
    String keyWord = read.keyWord();
    if (keyWord.isEmpty()) {
      return words.size() > 1 ? claimOnCode(source, words.get(words.size() - 1)) : null;
    }
    int nextWord = 0;
    int wordsPassed = 0;
    for (int start = 0; start < name.length() - keyWord.length(); start++) {
      boolean atWord = start == nextWord;
      if (atWord) {
        nextWord += words.get(wordsPassed++).length();
      }
      String ending = name.substring(start);
      if (!atWord && (words.size() > 1 || ending.length() < DISTINCTIVE_LENGTH)) {
        continue;
      }
      for (Reference reference : scopes(source, ending)) {
        Claim claim = claims.get(reference);
        if (claim != null && (!reference.schema().isEmpty() || reachesAcrossSchemas(claim))) {
          return claim;
        }
      }
    }
    return null;
  }

  /** from_airport holds an airport_code; total_orders holds no order_id, so only codes count. */
  private @Nullable Claim claimOnCode(Relation source, String entity) {
    Claim claim = claims.get(new Reference(source.name().schema(), "", entity + "code"));
    return claim != null && family(claim.column()).equals("text") ? claim : null;
  }

  private static boolean reachesAcrossSchemas(Claim claim) {
    return claim.rank().compareTo(Directness.NAME_WITHOUT_PREFIX) <= 0
        && claim.table().primaryKey().equals(List.of(claim.column().name()));
  }

  private static String keyWord(String name) {
    for (String keyWord : KEY_WORDS) {
      if (name.endsWith(keyWord)) {
        return keyWord;
      }
    }
    return "";
  }

  /** Every singular that a name could have. A wrong one is harmless: no column ends in it. */
  private static List<String> singulars(String name) {
    int length = name.length();
    if (name.endsWith("people")) {
      return List.of(name, name.replace("people", "person"));
    }
    if (length < 4 || !name.endsWith("s")) {
      return List.of(name);
    }
    String withoutS = name.substring(0, length - 1);
    if (name.endsWith("ies")) {
      return List.of(name, withoutS, name.substring(0, length - 3) + "y");
    }
    return name.endsWith("es")
        ? List.of(name, withoutS, name.substring(0, length - 2))
        : List.of(name, withoutS);
  }

  private boolean comparable(Column one, Column other) {
    return one.type().isEmpty() || other.type().isEmpty() || family(one).equals(family(other));
  }

  private String family(Column column) {
    return families.computeIfAbsent(
        column.type(),
        printed -> {
          String type = printed.toLowerCase(Locale.ROOT);
          if (type.endsWith("]") || type.startsWith("interval") || type.startsWith("point")) {
            return type;
          }
          if (NUMBER_TYPE.matcher(type).find()) {
            return "number";
          }
          return TEXT_TYPE.matcher(type).find() ? "text" : type;
        });
  }

  private Name read(String text) {
    return names.computeIfAbsent(
        text,
        key -> {
          List<String> words = Words.split(key);
          String joined = String.join("", words);
          return new Name(words, joined, keyWord(joined));
        });
  }
}
