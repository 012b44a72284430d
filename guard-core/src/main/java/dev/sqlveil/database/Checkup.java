package dev.sqlveil.database;

import dev.sqlveil.guard.NamePattern;
import java.util.List;

/**
 * What {@link Doctor} found. It names denied tables, so it is for the owner; it holds no value of
 * any row.
 *
 * @param proposedMasks clear columns whose sampled values look personal or secret
 */
public record Checkup(List<Item> items, List<NamePattern> proposedMasks) {
  /** What an item is about, in the order of a report. */
  public enum Topic {
    CONNECTION,
    LOGIN,
    POLICY,
    MASKS,
    VIEWS,
    SAMPLES
  }

  /** Only a finding calls for action. */
  public enum Level {
    OK,
    NOTE,
    FINDING
  }

  /**
   * One thing checked.
   *
   * @param subject the column or view that it is about; may be empty
   * @param fix may be empty
   */
  public record Item(Topic topic, Level level, String subject, String message, String fix) {
    static Item ok(Topic topic, String message) {
      return new Item(topic, Level.OK, "", message, "");
    }

    static Item note(Topic topic, String message) {
      return new Item(topic, Level.NOTE, "", message, "");
    }

    static Item finding(Topic topic, String message, String fix) {
      return new Item(topic, Level.FINDING, "", message, fix);
    }

    Item about(Object name) {
      return new Item(topic, level, name.toString(), message, fix);
    }
  }

  /** Copies the lists. */
  public Checkup {
    items = List.copyOf(items);
    proposedMasks = List.copyOf(proposedMasks);
  }

  /** The items that call for action. */
  public List<Item> findings() {
    return items.stream().filter(item -> item.level() == Level.FINDING).toList();
  }
}
