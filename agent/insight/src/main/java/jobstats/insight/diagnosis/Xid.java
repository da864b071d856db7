package jobstats.insight.diagnosis;

/**
 * An event that NVIDIA's driver reports by its code.
 *
 * @param meaning empty for a code that we do not know
 */
public record Xid(int code, FaultSource source, String meaning) {
  public static Xid of(int code) {
    return switch (code) {
      case 13 ->
          new Xid(
              code, FaultSource.PROGRAM, "an exception in a kernel, as from an index out of range");
      case 31 -> new Xid(code, FaultSource.PROGRAM, "an access to a bad address");
      case 43 -> new Xid(code, FaultSource.PROGRAM, "the GPU stopped a program that had a fault");
      case 45 ->
          new Xid(code, FaultSource.NONE, "the driver cleared up after a process that was ended");
      case 48 -> new Xid(code, FaultSource.HARDWARE, "a double-bit memory error");
      case 62 -> new Xid(code, FaultSource.HARDWARE, "its controller halted");
      case 63 -> new Xid(code, FaultSource.HARDWARE, "bad memory was set aside");
      case 64 -> new Xid(code, FaultSource.HARDWARE, "bad memory could not be set aside");
      case 68 -> new Xid(code, FaultSource.UNCLEAR, "an exception in the video decoder");
      case 74 -> new Xid(code, FaultSource.HARDWARE, "an NVLink error");
      case 79 -> new Xid(code, FaultSource.HARDWARE, "it fell off the bus");
      case 92 -> new Xid(code, FaultSource.HARDWARE, "many single-bit memory errors");
      case 94, 95, 140 ->
          new Xid(code, FaultSource.HARDWARE, "a memory error that ECC could not correct");
      case 109 -> new Xid(code, FaultSource.UNCLEAR, "a context switch timed out");
      case 119, 120 -> new Xid(code, FaultSource.HARDWARE, "its firmware failed");
      default -> new Xid(code, FaultSource.UNCLEAR, "");
    };
  }

  public String words() {
    return "XID " + code + (meaning.isEmpty() ? "" : " (" + meaning + ")");
  }
}
