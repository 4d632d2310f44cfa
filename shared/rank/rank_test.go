package rank

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
)

func randomSignals(random *rand.Rand) (signals Signals) {
	for i := range signals {
		signals[i] = float32(random.IntN(2)) * random.Float32()
	}
	return signals
}

func TestMeritEqualsThePlainNetwork(t *testing.T) {
	random, n := rand.New(rand.NewPCG(1, 1)), BuiltIn()
	for range 200 {
		signals, want := randomSignals(random), 0.0
		for unit := range hiddenUnits {
			sum := float64(n.bias[unit])
			for i, signal := range signals {
				sum += float64(signal) * float64(n.input[i][unit])
			}
			want += max(sum, 0) * float64(n.output[unit])
		}
		if got := n.AppendMerits(nil, []Signals{signals})[0]; math.Abs(float64(got)-want) > 1e-4 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestTrainingFindsTheSignalAndItsChance(t *testing.T) {
	const chance = 0.7
	random, trainer := rand.New(rand.NewPCG(1, 1)), Trainer{Network: NewNetwork(1), Rate: 0.003}
	example := Example{Candidates: make([]Signals, 5), Right: make([]bool, 5)}
	for i := range example.Candidates {
		example.Candidates[i][Uses] = random.Float32()
	}
	example.Candidates[3][Acronym] = 1
	for range 8000 {
		example.Right[3] = random.Float64() < chance
		trainer.Train(example)
	}
	chances := trainer.Network.AppendMerits(nil, example.Candidates)
	if trainer.Network.Probabilities(chances); math.Abs(float64(chances[3])-chance) > 0.1 || chances[0] > 0.05 {
		t.Errorf("got %v", chances)
	}
}

func TestOtherWeightsAreRefused(t *testing.T) {
	for _, encoded := range []string{"", builtInWeights[:100], builtInWeights + "xx", "\x7f" + builtInWeights[1:]} {
		if _, err := Decode(encoded); !errors.Is(err, ErrWeights) {
			t.Errorf("%d bytes: %v", len(encoded), err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(builtInWeights)
	f.Fuzz(func(t *testing.T, encoded string) {
		n, err := Decode(encoded)
		if err != nil {
			return
		}
		signals := randomSignals(rand.New(rand.NewPCG(1, 1)))
		chances := n.AppendMerits(nil, []Signals{signals, {}})
		if n.Probabilities(chances); n.Encode() != encoded || !(chances[0] >= 0 && chances[0] <= 1) {
			t.Errorf("the weights changed, or give the chances %v", chances)
		}
	})
}
