package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The text for the driver, and the way back from a place in it to the caller's text. */
public final class SentText {
  /** A constant that the verdict does not depend on, and where it starts in {@link #sql()}. */
  public record FreeConstant(Token token, int offset) {}

  private final Tokens tokens;
  private final String sql;
  private final List<FreeConstant> freeConstants = new ArrayList<>();
  private final List<Integer> parameterOrder;
  private final int[] engineOffsets;

  SentText(Tokens tokens, List<Rewrite.Edit> edits, BitSet constants, boolean numberedParameters) {
    Writer writer = new Writer(tokens, numberedParameters);
    edits.forEach(writer::place);
    writer.write();
    this.tokens = tokens;
    this.sql = writer.out.toString();
    this.parameterOrder = List.copyOf(writer.parameterOrder);
    this.engineOffsets = writer.engineOffsets;
    for (int i = constants.nextSetBit(0); i >= 0; i = constants.nextSetBit(i + 1)) {
      if (writer.verbatimOffsets[i] > 0 && !tokens.read().get(i)) {
        freeConstants.add(new FreeConstant(tokens.get(i), writer.verbatimOffsets[i]));
      }
    }
  }

  /** In the order of the text. */
  public List<FreeConstant> freeConstants() {
    return freeConstants;
  }

  public String sql() {
    return sql;
  }

  /** For each {@code ?}, the index of the caller's parameter. */
  public List<Integer> parameterOrder() {
    return parameterOrder;
  }

  /** The start, in the caller's text, of the token at a code-point offset in the engine's text. */
  public int sourceOffset(int engineOffset) {
    int found = Arrays.binarySearch(engineOffsets, engineOffset);
    return tokens.get(found >= 0 ? found : Math.max(0, -found - 2)).start();
  }

  /** The edits that start or end at one token. */
  private static final class Slot {
    String before = "";
    String after = "";
    @Nullable String replacement;
    int parameter = -1;
    final List<Rewrite.Label> labels = new ArrayList<>(0);
  }

  private static final class Writer {
    /** Tokens that cannot run into an edited neighbour. */
    private static final Set<String> TIGHT = Set.of(".", ",", ")");

    private final Tokens tokens;
    private final boolean numberedParameters;
    private final @Nullable Slot[] slots;
    private final StringBuilder out = new StringBuilder();
    private final List<Integer> parameterOrder = new ArrayList<>();
    private final Map<Integer, Integer> driverNumbers = new HashMap<>();
    private final int[] engineOffsets;

    /** Where in {@code out} each token stands, if it is written as the caller wrote it. */
    private final int[] verbatimOffsets;

    /** How much longer the engine's text is than {@code out}, up to {@code counted}. */
    private int drift;

    private int counted;
    private int lastChanged = -1;
    private boolean needsSpace;

    Writer(Tokens tokens, boolean numberedParameters) {
      this.tokens = tokens;
      this.numberedParameters = numberedParameters;
      this.slots = new Slot[tokens.list().size() - 1];
      this.engineOffsets = new int[slots.length];
      this.verbatimOffsets = new int[slots.length];
    }

    private Slot slot(int index) {
      Slot slot = slots[index];
      if (slot == null) {
        slot = new Slot();
        slots[index] = slot;
      }
      return slot;
    }

    void place(Rewrite.Edit edit) {
      Slot first = slot(edit.span().from());
      Slot last = slot(edit.span().to() - 1);
      if (edit instanceof Rewrite.Surround surround) {
        first.before = surround.before() + first.before;
        last.after += surround.after();
      } else if (edit instanceof Rewrite.Label label) {
        last.labels.add(label);
      } else {
        for (int i = edit.span().from(); i < edit.span().to(); i++) {
          slot(i).replacement = "";
        }
        if (edit instanceof Rewrite.Bind bind) {
          first.parameter = bind.parameter();
        } else if (edit instanceof Rewrite.Replace replace) {
          first.replacement = replace.text().get();
        }
      }
    }

    void write() {
      for (int index = 0; index < slots.length; index++) {
        Token token = tokens.get(index);
        Slot slot = slots[index];
        boolean respelt = token.spelling() != null || (slot != null && slot.replacement != null);
        boolean opens = slot != null && !slot.before.isEmpty();
        boolean closes = slot != null && !slot.after.isEmpty();
        if (index > 0) {
          gap(index, respelt || opens);
        }
        if (slot != null) {
          out.append(slot.before);
        }
        drift -= out.length() - counted - out.codePointCount(counted, out.length());
        counted = out.length();
        engineOffsets[index] = counted + drift;
        verbatimOffsets[index] = respelt ? 0 : out.length();
        token(token, slot);
        needsSpace = respelt || closes;
        if (respelt || opens || closes) {
          lastChanged = index;
        }
        if (slot != null) {
          out.append(slot.after);
          label(slot, index);
        }
      }
    }

    // Plain white space stays, since MySQL reads `count (x)` and `count(x)` differently.
    private void gap(int index, boolean beforeChange) {
      Token previous = tokens.get(index - 1);
      Token token = tokens.get(index);
      for (int i = previous.end(); i < token.start(); i++) {
        if (" \t\r\n".indexOf(tokens.source().charAt(i)) < 0) {
          out.append(' ');
          lastChanged = Math.max(lastChanged, index - 1);
          return;
        }
      }
      out.append(tokens.source(), previous.end(), token.start());
      if (previous.end() < token.start()) {
        return;
      }
      // MySQL's `5--2` would start a comment for the driver, or once a space follows; so would
      // `//`.
      if ((previous.is("-") || previous.is("/")) && token.key().startsWith(previous.key())) {
        out.append(' ');
        lastChanged = index;
      } else if ((beforeChange || needsSpace)
          && !previous.is("(")
          && !previous.is(".")
          && !TIGHT.contains(token.key())) {
        out.append(' ');
      }
    }

    private void token(Token token, @Nullable Slot slot) {
      if (slot != null && slot.parameter >= 0) {
        parameter(slot.parameter);
      } else if (slot != null && slot.replacement != null) {
        out.append(slot.replacement);
      } else if (token.spelling() != null) {
        out.append(token.spelling());
      } else if (token.kind() == Token.Kind.SYMBOL && token.key().contains("?")) {
        String escaped = token.key().replace("?", "??");
        drift -= escaped.length() - token.key().length();
        out.append(escaped);
      } else {
        out.append(tokens.source(), token.start(), token.end());
      }
    }

    // A repeated `$1` must stay one parameter, or `GROUP BY f($1)` no longer matches its select
    // item.
    private void parameter(int index) {
      Integer number = driverNumbers.get(index);
      if (number != null) {
        out.append('$').append(number);
        return;
      }
      parameterOrder.add(index);
      out.append('?');
      if (numberedParameters) {
        driverNumbers.put(index, parameterOrder.size());
        drift += String.valueOf(parameterOrder.size()).length();
      }
    }

    private void label(Slot slot, int index) {
      for (Rewrite.Label label : slot.labels) {
        String alias =
            label.forced() || lastChanged >= label.span().from() ? label.alias().get() : "";
        if (!alias.isEmpty()) {
          out.append(" AS ").append(alias);
          needsSpace = true;
          lastChanged = index;
          return;
        }
      }
    }
  }
}
