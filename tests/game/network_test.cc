// The readers of road networks.
#include "game/formats/network.h"

#include <gmock/gmock.h>

#include "game/base/text.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

// The links, or the error.
std::string ReadLinks(std::string_view text, const TableOptions& options = {}) {
  const Result<Network> network = Network::Parse(text, options);
  if (!network.ok()) return network.error().message;
  return Join(network->links, " ", [&](const Link& link) {
    return fmt::format("{}>{}:{}", network->nodes[link.tail], network->nodes[link.head],
                       link.open() ? link.time : -1);
  });
}

TEST(Network, ReadsTheSameFromEveryForm) {
  for (const std::string_view text : {
           "<NUMBER OF LINKS> 2\t\n<END>\n\n~\ta\n\t70\t5\t9\t9\t1.5\t4\t;\n5 8 9 9 inf;",
           "\xEF\xBB\xBF~ note\r70 5 9 9 1.5\r5 8 9 9 Inf\r",
           "c roads\r\np sp 70 2\r\nc\r\na 70 5 1.5\r\na  5\t8 inf\r\n",
           "p sp 70 2\na 070 005 1.5\na 5 08 inf\n",
           "70,5,1.5\n5,8,inf\n",
           "a,b,c\n70.0,5,1.5\n# shut\n5.0,8,inf\n",
           "Roads,of,town\n\nLength;To;From;Free-flow time (min)\n9;5;70;1,5\n9;8;5;inf\n",
           "from,to,,time\n70,5,,1.5\n5,8,,inf\n",
           ",source,target,weight\n0,70,5,1.5\n1,5,8,inf\n",
       }) {
    EXPECT_EQ(ReadLinks(text), "70>5:1.5 5>8:-1") << text;
  }
  EXPECT_EQ(ReadLinks("x,Work,Home,2\n", {.columns = {"3", "2", "4"}}), "Home>Work:2");
  EXPECT_EQ(ReadLinks("c\tp\t2\n"), "c>p:2");
}

TEST(Network, NamesWhatIsWrong) {
  for (const auto& [text, message] : std::vector<std::pair<std::string_view, std::string_view>>{
           {"", "empty"},
           {"from,to,time\n", "no links"},
           {"<NUMBER OF LINKS> 2\n1 2 0 0 1;\n", "states 2 links but has 1"},
           {"<FIRST THRU NODE> x\n", "line 1: 'x' must be a number"},
           {"~\r\n\r\n1 2 0 0;\n", "line 3: '1 2 0 0;' is no link"},
           {"~\n1\t2\t\t7\t1\t0.15\t;\n", "line 2: a field before the free-flow time is empty"},
           {"p sp 2 1\na 1 2 -4\n", "line 2: the time '-4'"},
           {"p sp 2 1\na 1 2 1,500\n", "needs a decimal point"},
           {"p sp 2 1\ne 1 2\n", "is no arc"},
           {"1,2,3\n2,3,nan\n", "row 2: the time 'nan'"},
           {"1,2\n2,3,1\n", "row 1: the time ''"},
           {"1,2,3\n,3,1\n", "row 2: a link needs a node at each end"},
           {"from,to,time\n1,2,3,5\n", "row 2 has more cells than the header"},
           {"1,2,3,4\n", "columns="},
           {"1;2;1.234\n", "decimal="},
       }) {
    EXPECT_THAT(ReadLinks(text), ::testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace arena::testing
