package dev.sqlveil.guard.analysis;

import dev.sqlveil.guard.access.Access;
import dev.sqlveil.guard.access.ColumnName;
import dev.sqlveil.guard.access.Mask;
import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.engine.Identifier;
import dev.sqlveil.guard.syntax.Code;
import dev.sqlveil.guard.syntax.Limits;
import dev.sqlveil.guard.syntax.Parser;
import dev.sqlveil.guard.syntax.Refusal;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Index;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of the catalog's tables and views, each worked out once. Thread-safe. */
final class Relations {

  /** The outcome for one relation. */
  sealed interface Reading {}

  record Traced(Shape shape, Footprint footprint) implements Reading {}

  /**
   * A view that cannot be queried.
   *
   * @param code UNKNOWN_TABLE if it reads denied data, and so must look as if it did not exist
   * @param detail for the owner only, since it may name denied tables
   */
  record Refused(Code code, String detail) implements Reading {}

  /** Unwinds the analysis of a view that needs another first, so that the stack stays shallow. */
  private static final class Needs extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final transient Relation view;

    Needs(Relation view) {
      super(null, null, false, false);
      this.view = view;
    }
  }

  final Access access;
  private final Analyzer analyzer;
  private final Engine engine;
  private final Map<QualifiedName, Reading> readings = new ConcurrentHashMap<>();

  Relations(Analyzer analyzer, Access access) {
    this.analyzer = analyzer;
    this.engine = analyzer.engine;
    this.access = access;
  }

  Reading read(Relation relation) {
    Reading known = readings.get(relation.name());
    if (known != null) {
      return known;
    }
    Deque<Relation> pending = new ArrayDeque<>(List.of(relation));
    Set<QualifiedName> started = new HashSet<>(List.of(relation.name()));
    while (!pending.isEmpty()) {
      Relation next = pending.element();
      try {
        readings.putIfAbsent(next.name(), hasBody(next) ? view(next) : table(next));
        pending.pop();
      } catch (Needs needs) {
        if (pending.size() >= Limits.VIEW_DEPTH) {
          readings.putIfAbsent(
              relation.name(), new Refused(Code.LIMIT_EXCEEDED, tooDeep().reason()));
          break;
        } else if (started.add(needs.view.name())) {
          pending.push(needs.view);
        } else {
          readings.putIfAbsent(
              needs.view.name(),
              new Refused(Code.UNREADABLE_VIEW, "it is defined in terms of itself"));
        }
      }
    }
    return Objects.requireNonNull(readings.get(relation.name()));
  }

  private static Refusal tooDeep() {
    return Limits.exceeded(0, "views upon views", Limits.VIEW_DEPTH);
  }

  /** As {@link #read}, from within the analysis of a view. */
  Reading readFromView(Relation relation) {
    if (hasBody(relation) && !readings.containsKey(relation.name())) {
      throw new Needs(relation);
    }
    return read(relation);
  }

  /** The few system views that can be opened are known to be harmless. */
  private static boolean hasBody(Relation relation) {
    return relation.isView() && !relation.system();
  }

  private Traced table(Relation table) {
    Row row = new Row(keys(table));
    List<Field> fields = new ArrayList<>();
    Footprint footprint = new Footprint();
    for (Column column : table.columns()) {
      ColumnName name = new ColumnName(table.name(), column.name());
      Mask mask = access.mask(name);
      fields.add(
          new Field(
              engine.identifier(column.name()),
              stored(name, column.type(), mask, row),
              column.hidden(),
              true));
      // The engine may compute it while it reads the row, or print a type that lists its values.
      footprint.computesOnSecrets |=
          mask != null && (column.generatedBy() != null || column.type().contains("ENUM("));
    }
    Set<String> masked = access.maskedColumns(table.name());
    Mask reveals = null;
    if (engine.systemColumnsReveal(table, masked)) {
      reveals =
          access.mask(
              new ColumnName(
                  table.name(),
                  masked.stream()
                      .filter(table.primaryKey()::contains)
                      .findFirst()
                      .orElse(Collections.min(masked))));
    }
    for (String system : engine.systemColumns()) {
      Identifier name = engine.identifier(system);
      if (fields.stream().noneMatch(field -> field.name().surely(name))) {
        fields.add(new Field(name, new Blend().maskedBy(reveals).varying().value(), true, false));
      }
    }
    footprint.relations.add(table.name());
    footprint.readsMasked = !masked.isEmpty();
    return new Traced(new Shape(fields, null), footprint);
  }

  private Value stored(ColumnName name, String type, @Nullable Mask mask, Row row) {
    Blend blend = new Blend().maskedBy(mask);
    blend.sources = Set.of(name);
    blend.row = row;
    blend.maybeRecord = analyzer.types.mayBeRecord(type);
    return new Value(blend, mask != null && mask.lookup(), type, name.name(), null);
  }

  /** A key that allows NULL identifies nothing: any number of rows may hold it. */
  private static List<List<String>> keys(Relation table) {
    Set<String> required =
        table.columns().stream()
            .filter(column -> !column.nullable())
            .map(Column::name)
            .collect(Collectors.toSet());
    return Stream.concat(
            Stream.of(table.primaryKey()),
            table.indexes().stream().filter(Index::unique).map(Index::columns))
        .filter(key -> !key.isEmpty() && required.containsAll(key))
        .toList();
  }

  private Reading view(Relation view) {
    Tokens tokens = engine.lexer(Objects.requireNonNullElse(view.definition(), "")).nextStatement();
    if (tokens == null || view.columns().isEmpty()) {
      return new Refused(
          Code.UNREADABLE_VIEW, "it is broken, or the login may not read its definition");
    }
    try {
      Pass pass = new Pass(analyzer, Parser.view(tokens, engine.grammar()), view);
      Result result = pass.run();
      Footprint footprint = pass.footprint;
      if (++footprint.viewDepth > Limits.VIEW_DEPTH) {
        throw tooDeep();
      }
      boolean aligned = result.rest() == null && result.outputs().size() == view.columns().size();
      List<Field> fields = new ArrayList<>();
      boolean addsMask = false;
      for (Column column : view.columns()) {
        Value body = aligned ? result.outputs().get(fields.size()).value() : result.blend().value();
        Value value = viewColumn(view, column, body);
        // Whatever the body does with a column that a rule on the view masks is computing on it.
        footprint.computesOnSecrets |= value.secret && value.type != null && body.column == null;
        footprint.readsMasked |= value.secret;
        addsMask |= value.masked() && !body.masked();
        fields.add(Field.of(engine.identifier(column.name()), value));
      }
      pass.windows.checkView(addsMask);
      footprint.relations.add(view.name());
      return new Traced(new Shape(fields, null), footprint);
    } catch (Refusal refusal) {
      return new Refused(refusal.code(), refusal.reason());
    }
  }

  private Value viewColumn(Relation view, Column column, Value body) {
    ColumnName name = new ColumnName(view.name(), column.name());
    Set<String> rules =
        Stream.concat(
                access.rulesFor(name).stream(),
                body.masks.stream().flatMap(input -> input.rules().stream()))
            .collect(Collectors.toUnmodifiableSet());
    boolean byRule = body.masks.stream().anyMatch(Mask::byRule) || access.masksByRule(name);
    Mask mask;
    if (!body.masked()) {
      mask = access.viewMask(view, column, body.sources);
    } else if (access.looksUp(name)) {
      mask = new Mask(name, "the policy lists it under lookup", rules, true);
    } else if (!byRule && access.unmasks(name)) {
      mask = null;
    } else if (body.isBareSecret() && !access.masksByRule(name)) {
      return body;
    } else {
      String origin =
          body.masks.stream()
              .findFirst()
              .map(
                  input ->
                      "the masked column "
                          + input.column().relation().name()
                          + "."
                          + input.column().name())
              .orElse("a function that is not allowed");
      mask = new Mask(name, "it comes from " + origin, rules, false);
    }
    Blend blend = new Blend().add(body).maskedBy(mask);
    blend.maybeRecord = analyzer.types.mayBeRecord(column.type());
    return new Value(blend, mask != null && mask.lookup(), column.type(), body.column, null);
  }
}
