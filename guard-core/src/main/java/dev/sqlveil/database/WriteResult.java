package dev.sqlveil.database;

/**
 * What a committed write changed. Both counts are -1 where {@code send_rows} withholds them.
 *
 * @param affectedRows of the statement's own table, as the engine counts them
 * @param cascadedRows that foreign keys changed with them
 */
public record WriteResult(long affectedRows, long cascadedRows) implements Reply {
  static final WriteResult WITHHELD = new WriteResult(-1, -1);

  @Override
  public String json() {
    return new JsonObject()
        .flag("committed", true)
        .number("affected_rows", affectedRows)
        .number("cascaded_rows", cascadedRows > 0 ? cascadedRows : -1)
        .toString();
  }

  @Override
  public int rowCount() {
    return (int) Math.max(0, affectedRows);
  }
}
