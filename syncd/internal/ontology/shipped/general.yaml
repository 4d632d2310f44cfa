# Model-written. The general ontology is this file together with sports.yaml and entertainment.yaml.
# These classes list no seeds, so each of their terminal concepts is a seed tag.
version: 1
classes:
  politics:
    has:
      elections:
        such as: [election, elections, ballot, voters, voting, voting rights, midterms, referendum, democracy, politics]
      institutions:
        such as: [congress, senate, senator, parliament, government, governor, president, prime minister, white house,
          supreme court, scotus, potus, sotu, nato, constitution]
      parties:
        such as: [democrats, republicans, gop, dems, tories, conservatives, liberals, bipartisan]
      issues:
        such as: [legislation, immigration, impeachment, brexit, sanctions, gun control, gun violence, civil rights,
          human rights, foreign policy, national security, shutdown, protest]
  business:
    has:
      companies:
        such as: [business, businesses, small business, smallbiz, startup, startups, entrepreneur, entrepreneurs,
          entrepreneurship, ceo, founder, company, industry, manufacturing, retail, ecommerce, customers, clients]
      selling:
        such as: [marketing, digital marketing, branding, advertising, seo, sales, revenue, profit, discount]
      money:
        such as: [finance, economy, inflation, recession, stocks, stock market, investing, investment, investors, trading,
          banking, fintech, bitcoin, crypto, ethereum, taxes, tax reform, budget, mortgage, real estate, tariffs]
      work:
        such as: [jobs, hiring, career, careers, employees, workforce, unemployment, wages, leadership, remote work]
  technology:
    has:
      software:
        such as: [tech, technology, software, programming, coding, developer, developers, open source, javascript, python,
          golang, linux, webdev, devops, database, api, github, app, apps]
      hardware:
        such as: [iphone, ipad, android, smartphone, laptop, computer, gadgets, robotics, robot, semiconductor, iot]
      networks:
        such as: [internet, broadband, 5g, wifi, cloud computing, aws, net neutrality, digital, blockchain]
      security:
        such as: [cybersecurity, infosec, malware, ransomware, hackers, encryption, privacy, data breach]
      data:
        such as: [ai, artificial intelligence, machine learning, deep learning, data science, big data, algorithm, automation]
    is made by: [google, microsoft, samsung, intel, nvidia]
  science:
    has:
      fields:
        such as: [science, physics, chemistry, biology, genetics, neuroscience, geology, archaeology, mathematics, stem]
      space:
        such as: [nasa, spacex, astronomy, astronaut, telescope, satellite, orbit, mars, asteroid, meteor, eclipse, black hole]
      practice:
        such as: [research, researchers, scientist, scientists, scientific, laboratory, experiment, fossil, quantum, dna, scicomm]
  health:
    has:
      illness:
        such as: [covid, covid19, coronavirus, pandemic, virus, flu, cancer, diabetes, disease, symptoms, opioids, addiction]
      care:
        such as: [health, healthcare, public health, hospital, doctors, nurse, nurses, patients, medicine, medical, vaccine,
          vaccines, surgery, medicare, medicaid, obamacare, nhs]
      mind:
        such as: [mental health, anxiety, depression, therapy, mindfulness, meditation, self care, wellness]
      fitness:
        such as: [fitness, workout, gym, yoga, exercise, nutrition, weight loss, running]
  environment:
    has:
      climate:
        such as: [climate, climate change, climate crisis, climate action, global warming, emissions, carbon, pollution,
          environment, sustainability, recycling, earth day]
      energy:
        such as: [renewables, clean energy, solar, wind power, fossil fuels]
      nature:
        such as: [nature, wildlife, conservation, biodiversity, forest, ocean, birds, birding, gardening]
      weather:
        such as: [weather, storm, hurricane, typhoon, tornado, flood, floods, wildfire, drought, heatwave, earthquake, snow]
  gaming:
    has:
      play:
        such as: [gaming, gamer, gamers, video game, video games, gameplay, esports, multiplayer, speedrun, rpg, board games, dnd]
      platforms:
        such as: [xbox, playstation, ps4, ps5, nintendo, nintendo switch, pc gaming, twitch, streamer]
      titles:
        such as: [minecraft, fortnite, pokemon, zelda, call of duty, warzone, overwatch, league of legends, valorant,
          roblox, animal crossing]
      making:
        such as: [gamedev, indiedev, indie game]
  arts:
    can be:
      pictures:
        such as: [art, arts, artwork, painting, drawing, illustration, sketch, watercolor, sculpture, digital art,
          photography, photographer, portrait]
      writing:
        such as: [book, books, novel, author, writer, writing, am writing, writing community, poetry, poem, poet,
          literature, fiction, bookstagram]
      design:
        such as: [architecture, fashion, graphic design, handmade, crafts, knitting, pottery, ceramics]
    is shown in: [museum, gallery, exhibition, theatre, ballet]
  food:
    has:
      cooking:
        such as: [food, foodie, recipe, recipes, cooking, baking, chef, homemade, vegan, vegetarian, bbq, delicious, yummy]
      meals:
        such as: [breakfast, brunch, lunch, dinner, dessert, restaurant]
      dishes:
        such as: [pizza, pasta, burger, tacos, sushi, salad, soup, bread, sourdough, cake, cookies, chocolate, cheese, ice cream]
      drinks:
        such as: [coffee, tea, wine, beer, craft beer, cocktails]
  travel:
    has:
      trips:
        such as: [travel, traveling, travelling, vacation, road trip, tourism, tourist, wanderlust, backpacking, cruise, sightseeing]
      transport:
        such as: [flight, airport, airline, passport, luggage]
      places:
        such as: [hotel, resort, hostel, beach, island, national park, mountains, hiking, camping]
  education:
    has:
      places:
        such as: [education, school, schools, university, college, campus, classroom, kindergarten, higher ed, back to school]
      people:
        such as: [teacher, teachers, student, students, professor, phd]
      work:
        such as: [teaching, homework, exam, exams, curriculum, graduation, scholarship, tuition, student debt, edtech, edchat]
  daily life:
    has:
      family:
        such as: [family, parenting, mom, dad, mum, kids, baby, toddler, daughter, husband, wife, grandma, friends]
      occasions:
        such as: [birthday, wedding, anniversary, christmas, thanksgiving, halloween, easter, new year, mothers day,
          fathers day, valentines day, weekend]
      pets:
        such as: [dog, dogs, puppy, cat, cats, kitten, pets, caturday]
      moods:
        such as: [good morning, grateful, blessed, motivation, monday motivation, selfie, prayer, faith]
