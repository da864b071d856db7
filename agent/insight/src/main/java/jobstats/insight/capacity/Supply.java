package jobstats.insight.capacity;

import java.util.Collection;

/**
 * The hours of some nodes in a span of time.
 *
 * @param usable those that jobs could have had
 * @param asleep the part of them in which a node was powered down until a job would need it
 * @param down those that are not among them, as a node was down or drained
 */
public record Supply(Hardware usable, Hardware asleep, Hardware down) {
  Supply() {
    this(new Hardware(), new Hardware(), new Hardware());
  }

  public static Supply sum(Collection<Supply> parts) {
    Supply sum = new Supply();
    for (Supply part : parts) {
      sum.usable.add(part.usable, 1);
      sum.asleep.add(part.asleep, 1);
      sum.down.add(part.down, 1);
    }
    return sum;
  }

  void addNodes(Hardware size, double hours) {
    usable.add(size, hours);
  }

  void addOutage(NodeEvents.Absence kind, Hardware size, double hours) {
    if (kind == NodeEvents.Absence.ASLEEP) {
      asleep.add(size, hours);
      return;
    }
    usable.add(size, -hours);
    if (kind == NodeEvents.Absence.DOWN) {
      down.add(size, hours);
    }
  }
}
