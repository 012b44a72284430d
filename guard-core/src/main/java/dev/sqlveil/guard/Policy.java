package dev.sqlveil.guard;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a caller may read, and how much of it.
 *
 * <pre>{@code
 * Policy policy = Policy.builder().denyTables("payroll").mask("customers.ssn", "*.phone").build();
 * Policy fromFile = Policy.read(Path.of("policy.yaml"));
 * }</pre>
 *
 * <p>Immutable and thread-safe. A setting that is out of range or contradicts another throws {@link
 * PolicyException} at once. Whether each rule matches something is checked when a guard is made.
 */
public final class Policy {
  private static final int USUAL_ROWS = 100;
  private static final int LARGEST_COUNT = 10_000_000;
  private static final int SMALLEST_RESPONSE = 500;
  private static final int LARGEST_RESPONSE = 262_144;
  private static final Policy DEFAULTS = builder().build();

  /** How masked cells are shown. */
  public enum MaskStyle {
    /** Every masked cell is {@code <redacted>}. */
    REDACT,
    /** Bare {@code lookup} columns show a keyed pseudonym; other masked cells are redacted. */
    TOKEN
  }

  /** Whether rows may reach the caller. */
  public enum SendRows {
    ALWAYS,
    /** Only after the user agrees. */
    ASK,
    NEVER
  }

  private final List<String> schemas;
  private final List<String> allowFunctions;
  private final List<NamePattern> denyTables;
  private final List<NamePattern> mask;
  private final List<NamePattern> unmask;
  private final List<NamePattern> lookup;
  private final boolean autoMask;
  private final MaskStyle maskStyle;
  private final boolean scanValues;
  private final SendRows sendRows;
  private final @Nullable Integer defaultRows;
  private final int maxRows;
  private final int maxCellChars;
  private final int maxResponseChars;
  private final Duration timeout;

  private Policy(Builder builder) {
    schemas = List.copyOf(builder.schemas);
    allowFunctions = List.copyOf(builder.allowFunctions);
    denyTables = List.copyOf(builder.denyTables);
    mask = List.copyOf(builder.mask);
    unmask = List.copyOf(builder.unmask);
    lookup = List.copyOf(builder.lookup);
    autoMask = builder.autoMask;
    maskStyle = builder.maskStyle;
    scanValues = builder.scanValues;
    sendRows = builder.sendRows;
    defaultRows = builder.defaultRows;
    maxRows = builder.maxRows;
    maxCellChars = builder.maxCellChars;
    maxResponseChars = builder.maxResponseChars;
    timeout = builder.timeout;
  }

  /** Opens every user schema and masks the columns that look secret or personal. */
  public static Policy defaults() {
    return DEFAULTS;
  }

  /** A builder that starts from {@link #defaults()}. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Reads a YAML policy file.
   *
   * @throws PolicyException naming the file, line and key, if it is unreadable or wrong
   */
  public static Policy read(Path file) {
    return from(Setting.read(file));
  }

  /** Reads a policy that stands inside another settings file. */
  public static Policy from(Setting setting) {
    return PolicyFile.read(setting);
  }

  /** A builder that starts from this policy. */
  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.schemas.addAll(schemas);
    builder.allowFunctions.addAll(allowFunctions);
    builder.denyTables.addAll(denyTables);
    builder.mask.addAll(mask);
    builder.unmask.addAll(unmask);
    builder.lookup.addAll(lookup);
    builder.defaultRows = defaultRows;
    return builder
        .autoMask(autoMask)
        .maskStyle(maskStyle)
        .scanValues(scanValues)
        .sendRows(sendRows)
        .maxRows(maxRows)
        .maxCellChars(maxCellChars)
        .maxResponseChars(maxResponseChars)
        .timeout(timeout);
  }

  /** The open schemas. Empty means every user schema; on MySQL, the connection's database. */
  public List<String> schemas() {
    return schemas;
  }

  /** Functions that the owner vouches for, beside the harmless built-in ones. */
  public List<String> allowFunctions() {
    return allowFunctions;
  }

  /** Tables and views that cannot be read, directly or through anything else. */
  public List<NamePattern> denyTables() {
    return denyTables;
  }

  /** Columns masked whatever the classifier says. */
  public List<NamePattern> mask() {
    return mask;
  }

  /** Columns shown whatever the classifier says. */
  public List<NamePattern> unmask() {
    return unmask;
  }

  /** Masked columns that may be compared for equality, so that a caller can confirm a guess. */
  public List<NamePattern> lookup() {
    return lookup;
  }

  /** Whether columns are masked by their name and type. Default: true. */
  public boolean autoMask() {
    return autoMask;
  }

  /** Default: {@link MaskStyle#REDACT}. */
  public MaskStyle maskStyle() {
    return maskStyle;
  }

  /** Whether clear cells pass the text redactor. Default: true. */
  public boolean scanValues() {
    return scanValues;
  }

  /** Default: {@link SendRows#ALWAYS}. */
  public SendRows sendRows() {
    return sendRows;
  }

  /** Rows in a reply when the caller names no limit. Default: 100, or {@link #maxRows} if less. */
  public int defaultRows() {
    return defaultRows != null ? defaultRows : Math.min(USUAL_ROWS, maxRows);
  }

  /** The most rows in a reply. Default: 1,000. */
  public int maxRows() {
    return maxRows;
  }

  /** The most characters in a cell. Default: 2,000. */
  public int maxCellChars() {
    return maxCellChars;
  }

  /** The most characters in a reply. Default: 20,000. */
  public int maxResponseChars() {
    return maxResponseChars;
  }

  /** How long a query may run. Default: 30 seconds. */
  public Duration timeout() {
    return timeout;
  }

  /**
   * Collects settings; {@link Policy}'s accessors say what each means. Methods that take names add
   * to those already given, in the syntax of {@link NamePattern}. Not thread-safe.
   */
  public static final class Builder {
    private final Set<String> schemas = new LinkedHashSet<>();
    private final Set<String> allowFunctions = new LinkedHashSet<>();
    private final Set<NamePattern> denyTables = new LinkedHashSet<>();
    private final Set<NamePattern> mask = new LinkedHashSet<>();
    private final Set<NamePattern> unmask = new LinkedHashSet<>();
    private final Set<NamePattern> lookup = new LinkedHashSet<>();
    private boolean autoMask = true;
    private MaskStyle maskStyle = MaskStyle.REDACT;
    private boolean scanValues = true;
    private SendRows sendRows = SendRows.ALWAYS;
    private @Nullable Integer defaultRows;
    private int maxRows = 1_000;
    private int maxCellChars = 2_000;
    private int maxResponseChars = 20_000;
    private Duration timeout = Duration.ofSeconds(30);

    private Builder() {}

    /** Opens these schemas and closes the others. */
    public Builder schemas(String... names) {
      return addNames("schemas", schemas, names);
    }

    /** Each is {@code function} or {@code schema.function}. */
    public Builder allowFunctions(String... names) {
      return addNames("allow_functions", allowFunctions, names);
    }

    /** Each is {@code table} or {@code schema.table}. */
    public Builder denyTables(String... patterns) {
      for (String text : patterns) {
        denyTables.add(pattern("deny_tables", text, 2, "table or schema.table"));
      }
      return this;
    }

    /** Each is {@code column}, {@code table.column} or {@code schema.table.column}. */
    public Builder mask(String... patterns) {
      return addColumns("mask", mask, patterns, "unmask", unmask);
    }

    /** Written as for {@link #mask}. */
    public Builder unmask(String... patterns) {
      for (String text : patterns) {
        rejectClash("unmask", NamePattern.parse(text), "lookup", lookup);
      }
      return addColumns("unmask", unmask, patterns, "mask", mask);
    }

    /** Written as for {@link #mask}. */
    public Builder lookup(String... patterns) {
      return addColumns("lookup", lookup, patterns, "unmask", unmask);
    }

    public Builder autoMask(boolean on) {
      autoMask = on;
      return this;
    }

    public Builder maskStyle(MaskStyle style) {
      maskStyle = style;
      return this;
    }

    public Builder scanValues(boolean on) {
      scanValues = on;
      return this;
    }

    public Builder sendRows(SendRows when) {
      sendRows = when;
      return this;
    }

    /** At least 1, and by the time of {@link #build} at most {@code maxRows}. */
    public Builder defaultRows(int rows) {
      defaultRows = within("default_rows", rows, 1, LARGEST_COUNT);
      return this;
    }

    /** From 1 to 10,000,000. */
    public Builder maxRows(int rows) {
      maxRows = within("max_rows", rows, 1, LARGEST_COUNT);
      return this;
    }

    /** From 1 to 10,000,000. */
    public Builder maxCellChars(int characters) {
      maxCellChars = within("max_cell_chars", characters, 1, LARGEST_COUNT);
      return this;
    }

    /** From 500 to 262,144. */
    public Builder maxResponseChars(int characters) {
      maxResponseChars =
          within("max_response_chars", characters, SMALLEST_RESPONSE, LARGEST_RESPONSE);
      return this;
    }

    /** From one millisecond to 24 hours. */
    public Builder timeout(Duration limit) {
      if (limit.compareTo(Duration.ofMillis(1)) < 0 || limit.compareTo(Duration.ofDays(1)) > 0) {
        throw new PolicyException("timeout must be between 1ms and 24h");
      }
      timeout = limit;
      return this;
    }

    public Policy build() {
      if (defaultRows != null && defaultRows > maxRows) {
        throw new PolicyException(
            "default_rows (%s) is more than max_rows (%s); lower the one or raise the other"
                .formatted(defaultRows, maxRows));
      }
      return new Policy(this);
    }

    private Builder addNames(String key, Set<String> target, String[] names) {
      for (String name : names) {
        if (name.isBlank()) {
          throw new PolicyException(key + " holds an empty name");
        }
        target.add(name);
      }
      return this;
    }

    private Builder addColumns(
        String key,
        Set<NamePattern> target,
        String[] patterns,
        String oppositeKey,
        Set<NamePattern> opposite) {
      for (String text : patterns) {
        NamePattern pattern = pattern(key, text, 3, "column, table.column or schema.table.column");
        rejectClash(key, pattern, oppositeKey, opposite);
        target.add(pattern);
      }
      return this;
    }

    private static NamePattern pattern(String key, String text, int mostParts, String forms) {
      NamePattern pattern = NamePattern.parse(text);
      if (pattern.length() > mostParts) {
        throw new PolicyException(
            "`%s` in %s has too many parts; write %s, with double quotes around a name that holds a dot"
                .formatted(text, key, forms));
      }
      return pattern;
    }

    private static void rejectClash(
        String key, NamePattern pattern, String oppositeKey, Set<NamePattern> opposite) {
      for (NamePattern other : opposite) {
        if (other.sameAs(pattern)) {
          throw new PolicyException(
              "`%s` in %s contradicts `%s` in %s; keep one of them"
                  .formatted(pattern, key, other, oppositeKey));
        }
      }
    }

    private static int within(String key, int value, int least, int most) {
      if (value < least || value > most) {
        throw new PolicyException(
            "%s is %s, but must be between %s and %s".formatted(key, value, least, most));
      }
      return value;
    }
  }
}
