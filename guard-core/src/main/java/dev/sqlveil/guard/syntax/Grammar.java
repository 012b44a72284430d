package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one engine's SELECT has beyond the part that all share. Built once, then only read. */
public final class Grammar {

  /** Constructs that need code in the parser. */
  public enum Feature {
    /** {@code 'a' 'b'} is one string. */
    ADJACENT_STRINGS,
    /** {@code GROUP BY ALL} and {@code ORDER BY ALL}. */
    ALL_AS_KEY,
    /** {@code ARRAY[..]}, subscripts, {@code (x).field} and {@code ::}. */
    ARRAYS_AND_RECORDS,
    /** A comma in FROM binds as tightly as JOIN. */
    COMMA_IS_JOIN,
    DISTINCT_ON,
    DUAL,
    EMPTY_SELECT_LIST,
    /** A query may start with FROM. */
    FROM_FIRST,
    FULL_JOIN,
    FULL_TEXT_MATCH,
    GROUPING_SETS,
    /** {@code x IN table}. */
    IN_TABLE,
    /** {@code INTERVAL 3 DAYS} and {@code INTERVAL (n) DAYS}. */
    INTERVAL_COUNTS,
    /** {@code INTERVAL n DAY}, where n is any expression. */
    INTERVAL_EXPRESSIONS,
    /** {@code UPDATE .. FROM} and {@code DELETE .. USING}. */
    JOINED_WRITES,
    LATERAL,
    /** SEMI, ANTI, ASOF and POSITIONAL joins. */
    MORE_JOINS,
    /** List, struct and map literals and types, lambdas, and {@code x.f()} for {@code f(x)}. */
    NESTED_VALUES,
    /** Any run of operator characters is an operator. */
    OPEN_OPERATORS,
    /** JOIN needs no ON. */
    OPTIONAL_JOIN_CONDITION,
    QUALIFY,
    /** {@code = ANY (..)}. */
    QUANTIFIERS,
    /** The rows of VALUES start with ROW. */
    ROW_IN_VALUES,
    /** {@code * EXCLUDE (..)}. */
    STAR_EXCLUDE,
    STRING_ALIASES,
    TRAILING_COMMAS,
    UNION_BY_NAME,
    /** TRUE and FALSE are values only where no column has that name. */
    TRUTH_IS_A_NAME,
    /** Any type's name may stand before a string. */
    TYPED_LITERALS,
    /** A type's name is any run of words. */
    FREE_TYPE_NAMES
  }

  /** Word lists. */
  public enum Words {
    /** Never a name unless quoted. */
    RESERVED,
    /** Reserved, yet a function when a parenthesis follows. */
    CALLABLE,
    /** A name, but an alias only after AS. */
    NOT_ALIASES,
    /** Functions that need no parentheses. */
    KEYWORD_FUNCTIONS,
    /** Harmless words after SELECT. */
    SELECT_OPTIONS,
    /** Words that make the following string a literal of their type. */
    LITERAL_TYPES,
    /** Operators before an operand, other than NOT. */
    PREFIXES
  }

  /** Places where an engine has phrases of its own. Each is keyed by a word, or by "" for all. */
  public enum Place {
    /** In place of a function's first argument; keyed by the function. */
    FIRST_ARGUMENT,
    /** After any argument; keyed by the function. */
    AFTER_ARGUMENT,
    AFTER_CALL,
    /** After the last clause of a SELECT. */
    AFTER_SELECT,
    /** After the first word of a type; keyed by that word. */
    IN_TYPE,
    /** After the type of a column that a table function declares. */
    AFTER_COLUMN,
    /** Says how a table's storage is read: index hints, samples, partitions. */
    AFTER_TABLE
  }

  private final Set<Feature> features;
  private final Map<Words, Set<String>> words = new EnumMap<>(Words.class);
  private final Map<Place, Map<String, List<Phrase>>> phrases = new EnumMap<>(Place.class);
  private final Map<String, List<Operator>> operators = new HashMap<>();
  private final Map<String, String> alternatives = new HashMap<>();

  public Grammar(Set<Feature> features) {
    this.features = EnumSet.copyOf(features);
  }

  public Grammar with(Words list, String spaced) {
    words.put(list, new HashSet<>(Phrase.words(spaced)));
    return this;
  }

  public Grammar with(Place place, String spacedKeys, String... patterns) {
    List<Phrase> all = Phrase.all(patterns);
    for (String key : spacedKeys.isEmpty() ? List.of("") : Phrase.words(spacedKeys)) {
      phrases.computeIfAbsent(place, unused -> new HashMap<>()).put(key, all);
    }
    return this;
  }

  /** Names words that start a construct which the guard refuses, and what to write instead. */
  public Grammar without(String spacedWords, String alternative) {
    Phrase.words(spacedWords).forEach(word -> alternatives.put(word, alternative));
    return this;
  }

  /** Adds operators that are one symbol or word each, and that the engine looks up by that name. */
  public Grammar symbols(int precedence, Operator.Form form, String spaced) {
    for (String symbol : Phrase.words(spaced)) {
      add(new Operator(new Phrase(List.of(symbol)), precedence, form, List.of(symbol)));
    }
    return this;
  }

  public Grammar operator(int precedence, Operator.Form form, String pattern, String... runs) {
    for (Phrase phrase : Phrase.all(pattern)) {
      add(new Operator(phrase, precedence, form, List.of(runs)));
    }
    return this;
  }

  private void add(Operator operator) {
    List<Operator> sameStart =
        operators.computeIfAbsent(operator.phrase().parts().get(0), unused -> new ArrayList<>());
    int place = 0;
    while (place < sameStart.size()
        && sameStart.get(place).phrase().leadingWords() > operator.phrase().leadingWords()) {
      place++;
    }
    sameStart.add(place, operator);
  }

  public boolean reserves(String word) {
    return words.getOrDefault(Words.RESERVED, Set.of()).contains(word.toUpperCase(Locale.ROOT));
  }

  @Nullable String alternativeTo(Token word) {
    return alternatives.get(word.key());
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  boolean lists(Words list, Token token) {
    Set<String> listed = words.get(list);
    return listed != null && listed.contains(token.key());
  }

  List<Phrase> phrases(Place place, String key) {
    Map<String, List<Phrase>> byKey = phrases.get(place);
    List<Phrase> own = byKey == null ? List.of() : byKey.get(key);
    return own != null ? own : Objects.requireNonNull(byKey).getOrDefault("", List.of());
  }

  /** The operators that start with this token, longest first. */
  List<Operator> operators(Token first) {
    return operators.getOrDefault(first.key(), List.of());
  }
}
