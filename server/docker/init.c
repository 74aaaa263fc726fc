// init COMMAND...: the first process of a sealed container. It runs the command once a byte arrives
// on its input, and exits when the command or the input ends. The kernel then kills every process
// that is left, so no bot outlives the launcher, which holds the other end of that input.
#include "server/docker/init.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kCannotRun = 126, kNotFound = 127 };  // As a shell reports them.

static void AwaitByte(void) {
  char byte;
  if (read(STDIN_FILENO, &byte, 1) == 0) _exit(kInitInputEnded);
}

// Exits unless the socket of ARENA_SEAT, "unix:PATH", accepts a connection from this container.
static void CheckSeatSocket(void) {
  const char* seat = getenv("ARENA_SEAT");
  const char* colon = seat ? strchr(seat, ':') : NULL;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (colon) strncpy(address.sun_path, colon + 1, sizeof address.sun_path - 1);
  const int connection = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connection < 0 || connect(connection, (struct sockaddr*)&address, sizeof address) != 0)
    _exit(kInitSeatUnreachable);
  close(connection);
}

static void BecomeBot(char** command, const sigset_t* blocked) {
  sigprocmask(SIG_UNBLOCK, blocked, NULL);
  close(STDIN_FILENO);
  if (open("/dev/null", O_RDONLY) == STDIN_FILENO) execvp(command[0], command);
  const int cause = errno;
  fprintf(stderr, "arena: cannot run %s: %s\n", command[0], strerror(cause));
  _exit(cause == ENOENT ? kNotFound : kCannotRun);
}

static int ExitStatus(int status) {
  if (WIFSIGNALED(status)) return kInitSignalBase + WTERMSIG(status);
  const int code = WEXITSTATUS(status);
  return code == kInitInputEnded || code == kInitSeatUnreachable ? 1 : code;
}

int main(int count, char** words) {
  // The bot has the same user, and could otherwise trace this process or reopen its input. It
  // cannot signal it: the kernel drops what the first process of a namespace does not handle.
  if (count < 2 || prctl(PR_SET_DUMPABLE, 0) != 0) return kCannotRun;
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  sigprocmask(SIG_BLOCK, &children, NULL);
  const int deaths = signalfd(-1, &children, SFD_CLOEXEC);
  if (deaths < 0) return kCannotRun;

  AwaitByte();
  CheckSeatSocket();
  const pid_t bot = fork();
  if (bot < 0) return kCannotRun;
  if (bot == 0) BecomeBot(words + 1, &children);

  struct pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {deaths, POLLIN, 0}};
  for (int patience = -1; poll(watched, 2, patience) >= 0;) {
    if (watched[0].revents) AwaitByte();
    struct signalfd_siginfo death;
    if (watched[1].revents && read(deaths, &death, sizeof death) < 0) break;
    // One at a time, so that no stream of orphans can keep it from its input.
    int status;
    const pid_t reaped = waitpid(-1, &status, WNOHANG);
    if (reaped == bot) return ExitStatus(status);
    patience = reaped > 0 ? 0 : -1;
  }
  return kCannotRun;
}
