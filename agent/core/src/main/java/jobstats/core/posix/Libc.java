package jobstats.core.posix;

import org.graalvm.nativeimage.c.function.CFunction;
import org.graalvm.nativeimage.c.type.CCharPointer;
import org.graalvm.nativeimage.c.type.CCharPointerPointer;
import org.graalvm.nativeimage.c.type.CIntPointer;
import org.graalvm.word.PointerBase;

/** The C library's functions, and Linux's constants, which x86-64 and AArch64 share. */
final class Libc {
  static final int CLOSE_ON_EXEC = 0x80000;
  static final int NON_BLOCKING = 0x800;

  /** More than glibc's opaque structures take. */
  static final int STRUCT_ROOM = 1024;

  private Libc() {}

  /** False on the JVM, where the tests of the commands run. */
  static boolean isLinked() {
    return System.getProperty("org.graalvm.nativeimage.imagecode") != null;
  }

  @CFunction
  static native int open(CCharPointer path, int flags, int mode);

  @CFunction
  static native int chdir(CCharPointer path);

  @CFunction
  static native CCharPointer getcwd(CCharPointer buffer, long size);

  @CFunction
  static native int close(int descriptor);

  @CFunction
  static native int isatty(int descriptor);

  @CFunction
  static native int flock(int descriptor, int operation);

  @CFunction
  static native int setpriority(int which, int who, int priority);

  @CFunction
  static native int mallopt(int parameter, int value);

  @CFunction
  static native int socket(int domain, int type, int protocol);

  @CFunction
  static native long sendto(
      int descriptor,
      CCharPointer bytes,
      long length,
      int flags,
      CCharPointer address,
      int addressLength);

  @CFunction
  static native int sigemptyset(PointerBase set);

  @CFunction
  static native int sigfillset(PointerBase set);

  @CFunction("posix_spawn")
  static native int spawn(
      CIntPointer pid,
      CCharPointer path,
      PointerBase actions,
      PointerBase attributes,
      CCharPointerPointer arguments,
      CCharPointerPointer environment);

  @CFunction("posix_spawnattr_init")
  static native int initAttributes(PointerBase attributes);

  @CFunction("posix_spawnattr_setflags")
  static native int setFlags(PointerBase attributes, short flags);

  @CFunction("posix_spawnattr_setsigmask")
  static native int setSignalMask(PointerBase attributes, PointerBase set);

  @CFunction("posix_spawnattr_setsigdefault")
  static native int setDefaultSignals(PointerBase attributes, PointerBase set);

  @CFunction("posix_spawn_file_actions_init")
  static native int initActions(PointerBase actions);

  @CFunction("posix_spawn_file_actions_destroy")
  static native int destroyActions(PointerBase actions);

  @CFunction("posix_spawn_file_actions_adddup2")
  static native int addDuplicate(PointerBase actions, int from, int to);

  @CFunction("posix_spawn_file_actions_addopen")
  static native int addOpen(
      PointerBase actions, int descriptor, CCharPointer path, int flags, int mode);

  @CFunction("posix_spawn_file_actions_addclose")
  static native int addClose(PointerBase actions, int descriptor);
}
