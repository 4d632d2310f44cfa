# Model-written. docs/classification.md describes the format.
version: 1
otherwise: other
classes:
  sports:
    seeds: [sports, sport, nfl, nba, mlb, nhl, football, soccer, basketball, baseball, hockey, cricket, rugby, tennis,
      golf, boxing, ufc, mma, wwe, wrestling, f1, nascar, olympics, worldcup, superbowl, premierleague, ipl, ncaa,
      marchmadness, gameday, nbafinals, nbaplayoffs, worldseries, stanleycup, collegefootball, fantasyfootball, cycling]
    is played as:
      team sports:
        such as: [football, soccer, basketball, baseball, softball, hockey, cricket, rugby, volleyball, lacrosse, netball]
      solo sports:
        such as: [tennis, golf, athletics, gymnastics, cycling, marathon, triathlon, skiing, badminton, snooker, darts]
      combat sports:
        such as: [boxing, wrestling, mma, ufc, wwe, aew, smackdown, wrestlemania, judo, heavyweight, knockout, boxer, wrestler]
      racing:
        such as: [f1, formula one, nascar, motogp, indycar, grand prix, motorsport, horse racing, derby]
    is organised in:
      leagues:
        such as: [league, nfl, nba, wnba, mlb, nhl, mls, ncaa, afl, nrl, ipl, pga, fifa, uefa, premier league, epl,
          champions league, la liga, bundesliga, serie a, college football, fantasy football]
      contests:
        such as: [olympics, paralympics, world cup, super bowl, world series, stanley cup, march madness, wimbledon,
          tour de france, playoffs, playoff, championship, tournament, semifinal, finals, preseason, postseason, matchup,
          match, gameday, fixture]
    is played by:
      people:
        such as: [athlete, athletes, coach, coaches, referee, refs, umpire, quarterback, receiver, linebacker, pitcher,
          striker, midfielder, goalkeeper, goalie, defender, batsman, bowler, rookie, mvp, teammate, roster, lineup,
          champion, champions, champs, players]
      clubs:
        of American football: [cowboys, patriots, packers, steelers, chiefs, 49ers, seahawks, broncos, ravens, browns,
          bengals, vikings, buccaneers, raiders, chargers, texans, colts, falcons, dolphins, eagles, titans]
        of basketball: [lakers, celtics, knicks, clippers, raptors, sixers, bucks, mavericks, warriors, bulls, cavs]
        of baseball: [yankees, dodgers, red sox, white sox, mets, cubs, astros, braves, phillies, padres, orioles]
        of hockey: [bruins, blackhawks, maple leafs, canadiens, canucks, oilers, flyers]
        of soccer: [arsenal, liverpool, chelsea, tottenham, spurs, everton, manchester united, man utd, man city, mufc,
          lfc, real madrid, barcelona, juventus, bayern, psg]
    has:
      plays:
        such as: [touchdown, interception, field goal, yards, offense, home run, inning, innings, bullpen, dunk, rebounds,
          assists, penalty, offside, hat trick, wicket, wickets, overtime, halftime, kickoff, scored, undefeated]
      places:
        such as: [stadium, ballpark, locker room, espn]
