# Model-written. docs/classification.md describes the format.
version: 1
otherwise: other
classes:
  entertainment:
    seeds: [entertainment, music, newmusic, nowplaying, hiphop, rap, rock, jazz, kpop, edm, country music, spotify,
      soundcloud, concert, livemusic, album, movie, movies, film, cinema, hollywood, bollywood, netflix, tv, oscars,
      grammys, emmys, marvel, starwars, disney, anime, comedy, celebrity, radio, bts, musicvideo]
    can be:
      music:
        has genre: [pop, rock, jazz, opera, hip hop, rap, rnb, kpop, edm, techno, house music, reggae, punk, metal,
          blues, indie, country music, afrobeats, gospel]
        comes as: [music, song, songs, album, albums, remix, mixtape, playlist, lyrics, soundtrack, vinyl, music video,
          new music, new single, now playing, tune, tunes, acoustic, feat]
        is made by: [singer, songwriter, rapper, band, musician, dj, vocals, guitar, guitarist, drummer, piano, producer]
        is heard at: [concert, gig, live music, coachella, radio, spotify, soundcloud, bandcamp, itunes, apple music,
          billboard, listen, listening]
        has star: [beatles, beyonce, taylor swift, rihanna, drake, kanye, eminem, adele, lady gaga, ariana grande,
          justin bieber, harry styles, billie eilish, bts, blackpink]
      film:
        comes as: [movie, movies, film, films, cinema, trailer, sequel, documentary, animation, horror, thriller, box office]
        is made in: [hollywood, bollywood, disney, pixar, marvel]
        is made by: [actor, actress, actors, filmmaker, screenwriter, cast, starring]
        has franchise: [star wars, avengers, batman, superman, spiderman, harry potter, james bond, star trek]
      television:
        comes as: [tv, episode, episodes, sitcom, drama, reality tv, season finale, premiere, anime, cartoon, binge]
        is shown on: [netflix, hbo, hulu, disney plus, prime video, mtv, youtube]
        has show: [game of thrones, stranger things, doctor who, snl, big brother, love island, the bachelor, eurovision]
      stage:
        comes as: [comedy, comedian, standup, broadway, musical]
    has:
      awards:
        such as: [oscars, oscar, grammys, grammy, emmys, golden globes, baftas, vmas, red carpet]
      fame:
        such as: [celebrity, celebrities, fandom, idol, showbiz]
