// The list behind "Try an example".

export const EXAMPLE = `Word,Clue
river,Water on its way to the sea
glacier,A very slow river of ice
desert,A place with almost no rain
island,Land with water all around
volcano,A mountain that can erupt
equator,The line round the Earth's middle
canyon,A deep valley with steep sides
delta,Where a river splits at its mouth
ocean,The Pacific is the largest
rain forest,The Amazon is one
compass,Its needle points north
atlas,A book of maps
oasis,A green spot in the sand
tundra,A cold plain without trees
coral reef,A home for clownfish
summit,The top of a mountain
lagoon,Shallow water behind a sandbar
plateau,High and flat land
`;
