package jobstats.web.api;

import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.number;
import static jobstats.web.api.Property.sentences;
import static jobstats.web.api.Property.text;

import java.util.stream.Stream;

/** What jobs held and waited for, beside the nodes that there were. What is unknown is null. */
final class CapacitySchemas {
  static final Property TOTAL =
      key(
              "capacity",
              Schema.object(
                      number("core_hours", "The core-hours of the nodes that were up."),
                      number("card_hours", "The same of whole GPUs."),
                      number("down_core_hours", "The core-hours that were down besides."),
                      number("down_card_hours", "The same of whole GPUs."),
                      number("allocated_core_percent", "The part of `core_hours` that jobs held.")
                          .orNull(),
                      number("used_core_percent", "The part of `core_hours` that jobs used.")
                          .orNull(),
                      number("allocated_gpu_percent", "The part of `card_hours` that jobs held.")
                          .orNull(),
                      number("used_gpu_percent", "The part of `card_hours` that jobs used.")
                          .orNull(),
                      number("wasted_cores", "The cores that the measured waste equals.").orNull(),
                      number("wasted_cards", "The whole GPUs that the measured waste equals.")
                          .orNull(),
                      number("idle_energy_kwh", "The energy of idle nodes.").orNull(),
                      number("energy_kwh", "That of idle nodes and jobs together.").orNull(),
                      number("emissions_g", "The grams of CO2 equivalent of both.").orNull())
                  .named("Capacity"),
              "Only for a manager who asks for all jobs, and if it is known.")
          .optional();

  static final Property NOTES =
      sentences("capacity_notes", "What the capacity lacks or assumes.").optional();

  private CapacitySchemas() {}

  /** One month of the pool that {@code pool} names. */
  static Schema month(Property pool) {
    return Schema.object(ColumnKeys.named("cluster"))
        .and(
            pool,
            text("month", "Such as `2026-11`."),
            number("hours", "The length of the month's part in the period, up to now."),
            number("wasted_cards", "The whole GPUs that the month's measured waste equals.")
                .orNull())
        .and(load("core_hours", "core-hours"))
        .and(load("card_hours", "hours of whole GPUs"));
  }

  private static Stream<Property> load(String unit, String words) {
    return Stream.of(
        Property.number(unit, "The capacity, in " + words + ".").orNull(),
        number("allocated_" + unit, "The " + words + " that jobs held."),
        number("seen_" + unit, "The part of those whose use is known."),
        number("used_" + unit, "The used part of the seen ones.").orNull(),
        number("wasted_" + unit, "The unused part of the seen ones.").orNull(),
        number("queued_" + unit, "The " + words + " that stood in the queue."),
        number("still_queued_" + unit, "The part of those whose jobs still wait."));
  }
}
