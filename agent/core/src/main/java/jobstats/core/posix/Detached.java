package jobstats.core.posix;

import java.util.List;
import jobstats.core.fault.Failure;
import org.graalvm.nativeimage.StackValue;
import org.graalvm.nativeimage.c.type.CIntPointer;
import org.graalvm.nativeimage.c.type.CTypeConversion;
import org.graalvm.word.PointerBase;

/**
 * Starts a process that outlives an epilog. Slurm waits for every holder of the epilog's pipe,
 * kills its process group, and blocks its signals; so the child gets no pipe, a session, and a
 * clean mask.
 */
public final class Detached {
  private static final short DEFAULT_SIGNALS_MASK_AND_SESSION = 0x04 | 0x08 | 0x80;
  private static final int WRITE_ONLY = 1;

  private Detached() {}

  /** Returns once the child is in its session. It holds {@code lock} as its standard input. */
  public static void start(List<String> arguments, List<String> environment, DirectoryLock lock) {
    PointerBase attributes = StackValue.get(Libc.STRUCT_ROOM);
    PointerBase actions = StackValue.get(Libc.STRUCT_ROOM);
    PointerBase signals = StackValue.get(Libc.STRUCT_ROOM);
    CIntPointer pid = StackValue.get(Integer.BYTES);
    Libc.initAttributes(attributes);
    Libc.setFlags(attributes, DEFAULT_SIGNALS_MASK_AND_SESSION);
    Libc.sigemptyset(signals);
    Libc.setSignalMask(attributes, signals);
    Libc.sigfillset(signals);
    Libc.setDefaultSignals(attributes, signals);
    Libc.initActions(actions);
    try (CTypeConversion.CCharPointerHolder nowhere = CTypeConversion.toCString("/dev/null");
        CTypeConversion.CCharPointerPointerHolder argv =
            CTypeConversion.toCStrings(arguments.toArray(String[]::new));
        CTypeConversion.CCharPointerPointerHolder envp =
            CTypeConversion.toCStrings(environment.toArray(String[]::new))) {
      Libc.addDuplicate(actions, lock.descriptor(), 0);
      Libc.addOpen(actions, 1, nowhere.get(), WRITE_ONLY, 0);
      Libc.addDuplicate(actions, 1, 2);
      for (int descriptor : Self.numbersIn("fd")) {
        if (descriptor > 2) {
          Libc.addClose(actions, descriptor);
        }
      }
      int error = Libc.spawn(pid, argv.get().read(0), actions, attributes, argv.get(), envp.get());
      Libc.destroyActions(actions);
      if (error != 0) {
        throw new Failure("cannot start " + arguments.getFirst() + ": errno " + error);
      }
    }
  }
}
