package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.guard.OutputColumn;
import dev.sqlveil.guard.OutputColumn.Exposure;
import dev.sqlveil.redaction.Redactor;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a result as the guard's verdict says. Security-critical: of a masked cell, only whether it
 * is NULL, or its keyed token, gets past this class.
 */
final class MaskingReader implements Session.RowsReader {
  private static final Cell MASK = Cell.formatted(Redactor.MARKER.getBytes(UTF_8));

  private final Session session;
  private final Schema schema;
  private final @Nullable List<OutputColumn> outputs;
  private final Settings settings;
  private final int rowLimit;

  MaskingReader(
      Session session,
      Schema schema,
      Optional<List<OutputColumn>> outputs,
      Settings settings,
      int rowLimit) {
    this.session = session;
    this.schema = schema;
    this.outputs = outputs.orElse(null);
    this.settings = settings;
    this.rowLimit = rowLimit;
  }

  @Override
  public ResultWriter read(ResultSet rows) throws SQLException {
    ResultSetMetaData metadata = rows.getMetaData();
    int width = metadata.getColumnCount();
    if (outputs != null && outputs.size() != width) {
      throw new SqlveilException(
          "column_mismatch",
          "The database returned other columns than the guard expected, so they are withheld.",
          "Name the columns instead of writing *.");
    }
    List<QueryResult.Column> columns = new ArrayList<>(width);
    var readers = new Cell.Reader[width];
    for (int index = 1; index <= width; index++) {
      OutputColumn output = outputs == null ? null : outputs.get(index - 1);
      String label = session.label(metadata, index);
      if (output != null && output.masked()) {
        String type = session.maskedTypeName(metadata, index, output, schema);
        columns.add(new QueryResult.Column(label, type, true));
        readers[index - 1] = masked(output.exposure(), metadata, index);
      } else {
        columns.add(new QueryResult.Column(label, session.typeName(metadata, index), false));
        readers[index - 1] = session.cells(metadata, index, settings.policy().maxCellChars());
      }
    }

    ResultWriter writer = settings.writer(columns, rowLimit);
    var row = new ResultWriter.Prepared[width];
    while (rows.next() && writer.acceptsRow()) {
      session.deadline.check();
      for (int i = 0; i < width; i++) {
        row[i] = writer.prepare(readers[i].read(rows));
      }
      if (!writer.add(row)) {
        break;
      }
    }
    // On MySQL a function that the timeout cuts short can return a value instead of an error.
    session.deadline.check();
    return writer;
  }

  @Override
  public int charsNeeded(int index) {
    OutputColumn output = outputs == null || index > outputs.size() ? null : outputs.get(index - 1);
    if (output == null || !output.masked()) {
      return settings.policy().maxCellChars();
    }
    boolean tokenized = output.exposure() == Exposure.LOOKUP && settings.pseudonyms() != null;
    return tokenized ? Session.MAX_BUFFERED_BYTES : 0;
  }

  private Cell.Reader masked(Exposure exposure, ResultSetMetaData metadata, int index)
      throws SQLException {
    if (exposure == Exposure.BLINDED) {
      return row -> MASK;
    }
    Pseudonyms pseudonyms = settings.pseudonyms();
    if (exposure != Exposure.LOOKUP || pseudonyms == null) {
      return row -> session.isNull(row, index) ? Cell.NULL : MASK;
    }
    Cell.Reader values = session.cells(metadata, index, Integer.MAX_VALUE);
    UnaryOperator<String> tokenizer = pseudonyms.tokenizer();
    return row -> {
      Cell value = values.read(row);
      return value.equals(Cell.NULL) ? value : Cell.formatted(tokenizer.apply(value.text()));
    };
  }
}
