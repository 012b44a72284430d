package dev.sqlveil.redaction;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Hides secrets and personal data in text.
 *
 * <pre>{@code
 * Redactor.defaults().redact("login ada@example.com password=hunter2");
 * // login <redacted> password=<redacted>
 *
 * Redactor own = Redactor.builder().secret(dbPassword).field("badge").pattern("EMP-\\d{6}").build();
 * }</pre>
 *
 * <p>It finds values of sensitive fields, credentials in URLs and headers, well-known keys, the
 * secrets it was given, e-mail addresses, phone, card, IBAN and social security numbers, and IP
 * addresses. This is best effort: a name in a sentence, or a password with nothing around it, is
 * not found. Time is linear in the input, line breaks are kept, and valid JSON stays valid.
 * Immutable and thread-safe.
 */
public final class Redactor {
  /** What stands in place of a hidden value. */
  public static final String MARKER = "<redacted>";

  private static final Redactor DEFAULTS = builder().build();

  private final FieldNames fields;
  private final UserRules userRules;

  private Redactor(FieldNames fields, UserRules userRules) {
    this.fields = fields;
    this.userRules = userRules;
  }

  /** The redactor with the built-in rules only. */
  public static Redactor defaults() {
    return DEFAULTS;
  }

  /** Starts from the built-in rules. */
  public static Builder builder() {
    return new Builder();
  }

  /** A redactor that also hides these literals, as {@link Builder#secret} does. */
  public Redactor withSecrets(Collection<String> secrets) {
    return new Redactor(fields, userRules.withSecrets(secrets));
  }

  /** Redacts text. Returns the same instance when there is nothing to hide. */
  public String redact(String text) {
    return redactCounting(text).text();
  }

  /** Redacts text and counts the values hidden. */
  public Redacted redactCounting(String text) {
    return find(text).apply(text);
  }

  Spans find(String text) {
    TextScanner scanner = new TextScanner(fields, userRules);
    scanner.scan(text, text.length());
    return scanner.spans();
  }

  /**
   * Redacts a JSON document: each string and key as text, and whole values under keys that {@link
   * ColumnClassifier} would mask. All else, numbers and spacing included, stays as written. Input
   * that is not JSON is redacted as text.
   */
  public Redacted redactJson(String json) {
    return redactJson(json, (key, value) -> redactCounting(value));
  }

  Redacted redactJson(String json, JsonRedaction.Strings strings) {
    return JsonRedaction.redact(json, strings, fields);
  }

  /**
   * Copies {@code in} to {@code out} with the result of {@link #redact(String)}, in constant memory
   * however long the lines are. Each line is flushed before waiting for more input. Closes neither.
   *
   * @return how many values were hidden
   */
  public long redact(Reader in, Writer out) throws IOException {
    return StreamRedaction.copy(in, out, new TextScanner(fields, userRules));
  }

  /** Adds rules to the built-in ones. Not thread-safe. */
  public static final class Builder {
    private final List<String> fields = new ArrayList<>();
    private UserRules userRules = UserRules.NONE;

    private Builder() {}

    /**
     * Hides this text wherever it stands, also URL-encoded or JSON-escaped. One shorter than six
     * characters is hidden only as a whole word, and a blank one is ignored.
     */
    public Builder secret(String literal) {
      userRules = userRules.withSecrets(List.of(literal));
      return this;
    }

    /**
     * Hides the value of each field whose name contains this one, ignoring case and punctuation.
     *
     * @throws IllegalArgumentException if the name has no letter or digit
     */
    public Builder field(String name) {
      String folded = FieldNames.fold(name);
      if (folded.isEmpty()) {
        throw new IllegalArgumentException(
            "A field name needs a letter or digit: \"" + name + "\"");
      }
      fields.add(folded);
      return this;
    }

    /**
     * Hides each match, within a line, of a regular expression in RE2 syntax.
     *
     * @throws IllegalArgumentException if the syntax is wrong
     */
    public Builder pattern(String regex) {
      userRules = userRules.withPattern(regex);
      return this;
    }

    public Redactor build() {
      return new Redactor(new FieldNames(fields), userRules);
    }
  }
}
