package jobstats.node.gpu.nvidia;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** NVML's queue of XID events, which stays empty with a driver that has none. */
final class XidEvents {
  /** nvmlEventTypeXidCriticalError. */
  private static final long XID = 0x8;

  /** A program that faults can raise thousands. The rest wait for the next call. */
  private static final int MOST_AT_ONCE = 1000;

  // The places in nvmlEventData_t, which starts with the card.
  private static final int TYPE_AT = 8;
  private static final int CODE_AT = 16;
  private static final int INSTANCE_AT = 24;

  /** {@code slice} is the GPU instance, or empty if the event is of the whole card. */
  record Event(long card, int code, OptionalInt slice) {}

  private final Nvml nvml;
  private final OptionalLong set;
  private final Set<Long> cards = new HashSet<>();

  XidEvents(Nvml nvml) {
    this.nvml = nvml;
    set = nvml.handle("EventSetCreate");
  }

  /** NVML has no events of a slice's own handle. */
  void watch(long card) {
    if (set.isPresent()
        && !cards.contains(card)
        && nvml.call("DeviceRegisterEvents", card, XID, set.getAsLong())) {
      cards.add(card);
    }
  }

  /** Those since the last call, without waiting. */
  List<Event> take() {
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < MOST_AT_ONCE && !cards.isEmpty(); i++) {
      if (!nvml.call("EventSetWait_v2", set.getAsLong(), nvml.out(), 0)) {
        break;
      }
      ByteBuffer data = nvml.result();
      int instance = data.getInt(INSTANCE_AT);
      if (data.getLong(TYPE_AT) == XID) {
        events.add(
            new Event(
                data.getLong(0),
                (int) data.getLong(CODE_AT),
                instance == -1 ? OptionalInt.empty() : OptionalInt.of(instance)));
      }
    }
    return events;
  }

  void free() {
    set.ifPresent(handle -> nvml.call("EventSetFree", handle));
  }
}
