package dev.sqlveil.redaction;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Splits a name in any case style, or in none, into the terms of {@code vocabulary.txt}. */
final class Vocabulary {
  private static final int LONGEST_SPLIT_WORD = 64;
  private static final int SHORTEST_STEM = 5;
  private static final int SHORTEST_SENSITIVE_STEM = 7;
  private static final Node ROOT = load();

  private Vocabulary() {}

  private static final class Node {
    final @Nullable Node[] next = new Node[26];
    @Nullable Term term;

    @Nullable Node child(char letter) {
      return letter >= 'a' && letter <= 'z' ? next[letter - 'a'] : null;
    }
  }

  /** The terms of a name, longest phrases first. Digits and punctuation only separate. */
  static List<Term> terms(String name) {
    String plain = withoutAccents(name);
    char[] letters = new char[plain.length()];
    boolean[] boundary = new boolean[letters.length + 1];
    int length = 0;
    for (int i = 0; i < letters.length; i++) {
      if (Character.isLetter(plain.charAt(i))) {
        boundary[length] = startsWord(plain, i);
        letters[length++] = Character.toLowerCase(plain.charAt(i));
      }
    }
    boundary[length] = true;

    for (int start = 0, end; start < length; start = end) {
      end = nextBoundary(boundary, start);
      if (end - start > 3
          && end - start <= LONGEST_SPLIT_WORD
          && find(letters, start, end) == null
          && !split(letters, start, end, boundary, false)) {
        split(letters, start, end, boundary, true);
      }
    }

    List<Term> terms = new ArrayList<>(4);
    for (int start = 0, end; start < length; start = end) {
      end = nextBoundary(boundary, start);
      Term longest = null;
      Node node = ROOT;
      for (int i = start; i < length && (node = node.child(letters[i])) != null; i++) {
        // A lone s is a word of its own, not a plural.
        if (node.term != null && boundary[i + 1] && !(boundary[i] && node.term.plural())) {
          longest = node.term;
          end = i + 1;
        }
      }
      append(
          longest != null ? longest : Term.unknown(new String(letters, start, end - start)), terms);
    }
    return terms;
  }

  /** Reads {@code card_no} and {@code CardNbr} as the phrase {@code cardnumber}. */
  private static void append(Term term, List<Term> terms) {
    String spelledOut = term.is(Role.NUMBER) ? "number" : term.is(Role.NAME) ? "name" : null;
    if (spelledOut != null && !terms.isEmpty() && !term.plural()) {
      char[] phrase = terms.get(terms.size() - 1).text().concat(spelledOut).toCharArray();
      Term known = find(phrase, 0, phrase.length);
      if (known != null) {
        terms.set(terms.size() - 1, known);
        return;
      }
    }
    terms.add(term);
  }

  private static String withoutAccents(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (name.charAt(i) > 127) {
        return Normalizer.normalize(name, Normalizer.Form.NFKD).replaceAll("\\p{M}", "");
      }
    }
    return name;
  }

  private static boolean startsWord(String name, int i) {
    if (i == 0 || !Character.isLetter(name.charAt(i - 1))) {
      return true;
    }
    return Character.isUpperCase(name.charAt(i))
        && (!Character.isUpperCase(name.charAt(i - 1))
            || (i + 1 < name.length() && Character.isLowerCase(name.charAt(i + 1))));
  }

  private static int nextBoundary(boolean[] boundary, int start) {
    int end = start + 1;
    while (!boundary[end]) {
      end++;
    }
    return end;
  }

  private static @Nullable Term find(char[] letters, int start, int end) {
    Node node = ROOT;
    for (int i = start; i < end && node != null; i++) {
      node = node.child(letters[i]);
    }
    return node == null ? null : node.term;
  }

  /**
   * Marks the cheapest split of a run-together word. Short words count only where known words cover
   * all of it: {@code lastip} holds an address and {@code membership} does not.
   */
  private static boolean split(
      char[] letters, int start, int end, boolean[] boundary, boolean withGaps) {
    int length = end - start;
    int impossible = 1 << 20;
    int[] cost = new int[length + 1];
    int[] step = new int[length + 1]; // The length of the word that starts here, 0 in a gap.
    for (int i = length - 1; i >= 0; i--) {
      cost[i] = withGaps ? cost[i + 1] + 4 : impossible;
      Node node = ROOT;
      for (int j = i; j < length && (node = node.child(letters[start + j])) != null; j++) {
        int size = j + 1 - i;
        if (node.term != null
            && (withGaps ? isStem(node.term, size, j == length - 1) : size > 1)
            && cost[j + 1] + costOf(node.term) <= cost[i]) {
          cost[i] = cost[j + 1] + costOf(node.term);
          step[i] = size;
        }
      }
    }
    if (cost[0] >= impossible) {
      return false;
    }
    for (int i = 0; i < length; i += Math.max(1, step[i])) {
      if (step[i] > 0) {
        boundary[start + i] = true;
        boundary[start + i + step[i]] = true;
      }
    }
    return true;
  }

  /** Short words turn up by chance: {@code lname} in journalname, {@code pword} in stopword. */
  private static boolean isStem(Term term, int size, boolean atEnd) {
    return term.is(Role.STEM)
        || (atEnd && term.is(Role.ENDING))
        || size >= (term.sensitive() == null ? SHORTEST_STEM : SHORTEST_SENSITIVE_STEM);
  }

  /** Plurals cost more, so that {@code servicesalt} is not "services alt". */
  private static int costOf(Term term) {
    return term.plural() ? 3 : 2;
  }

  private static Node load() {
    Map<String, Term> terms = new HashMap<>();
    Role role = Role.PLAIN;
    for (String line : read().split("\n", -1)) {
      if (line.startsWith("[")) {
        role = Role.valueOf(line.substring(1, line.indexOf(']')).toUpperCase(Locale.ROOT));
      } else if (!line.isBlank() && !line.startsWith("#")) {
        for (String word : line.strip().split(" ", -1)) {
          terms.put(word, terms.getOrDefault(word, Term.unknown(word)).with(role));
        }
      }
    }
    Node root = new Node();
    for (Term term : terms.values()) {
      if (term.text().length() > 2 || term.is("ip") || term.is("id")) {
        add(root, plural(term.text()), new Term(term.text(), term.roles(), term.sensitive(), true));
      }
    }
    for (Term term : terms.values()) {
      add(root, term.text(), term);
    }
    return root;
  }

  private static String plural(String word) {
    if (word.endsWith("y") && "aeo".indexOf(word.charAt(word.length() - 2)) < 0) {
      return word.substring(0, word.length() - 1).concat("ies");
    }
    boolean hisses =
        word.endsWith("s") || word.endsWith("x") || word.endsWith("sh") || word.endsWith("ch");
    return word.concat(hisses ? "es" : "s");
  }

  private static void add(Node root, String word, Term term) {
    Node node = root;
    for (int i = 0; i < word.length(); i++) {
      Node child = node.child(word.charAt(i));
      if (child == null) {
        child = new Node();
        node.next[word.charAt(i) - 'a'] = child;
      }
      node = child;
    }
    node.term = term;
  }

  private static String read() {
    try (InputStream in = Vocabulary.class.getResourceAsStream("vocabulary.txt")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
