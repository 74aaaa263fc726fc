// The `arena` program. To add a command, write its file and call it below.
#include "server/cli/command.h"

namespace arena {

void AddDemo(Command arena);
void AddList(Command arena);
void AddMatch(Command arena);
void AddPlay(Command arena);
void AddNew(Command arena);
void AddCheck(Command arena);
void AddSweep(Command arena);
void AddGauntlet(Command arena);
void AddReproduce(Command arena);
void AddServe(Command arena);
void AddWorker(Command arena);
void AddResults(Command arena);
void AddLogs(Command arena);
void AddExport(Command arena);
void AddVerify(Command arena);
void AddTokens(Command arena);
void AddCompetition(Command arena);

}  // namespace arena

int main(int argc, char** argv) {
  return arena::Command::Main(argc, argv, [](arena::Command root) {
    AddDemo(root);
    AddList(root);
    AddMatch(root);
    AddServe(root);
    AddWorker(root);
    AddPlay(root);
    AddNew(root);
    AddCheck(root);
    AddSweep(root);
    AddGauntlet(root);
    AddReproduce(root);
    AddResults(root);
    AddLogs(root);
    AddExport(root);
    AddVerify(root);
    AddTokens(root);
    AddCompetition(root);
  });
}
