/* Stands in for the host side of cuRAND. The numbers are made on the host, and are not cuRAND's. */
#pragma once

#include <random>
#include <vector>

typedef std::mt19937 *curandGenerator_t;
typedef enum curandStatus { CURAND_STATUS_SUCCESS } curandStatus_t;
typedef enum curandRngType {
  CURAND_RNG_PSEUDO_DEFAULT,
  CURAND_RNG_PSEUDO_XORWOW,
  CURAND_RNG_PSEUDO_MTGP32,
  CURAND_RNG_PSEUDO_MT19937,
} curandRngType_t;

inline curandStatus curandCreateGenerator(curandGenerator_t *generator, curandRngType)
{
  return *generator = new std::mt19937, CURAND_STATUS_SUCCESS;
}
inline curandStatus curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                       unsigned long long seed)
{
  return generator->seed(seed), CURAND_STATUS_SUCCESS;
}
inline curandStatus curandDestroyGenerator(curandGenerator_t generator)
{
  return delete generator, CURAND_STATUS_SUCCESS;
}

template <class T, class Distribution>
curandStatus __upsweep_generate(curandGenerator_t generator, T *to, size_t count, Distribution draw)
{
  std::vector<T> values(count);
  for (T &value : values)
    value = draw(*generator);
  cudaMemcpy(to, values.data(), count * sizeof(T), cudaMemcpyDefault);
  return CURAND_STATUS_SUCCESS;
}
inline curandStatus curandGenerate(curandGenerator_t generator, unsigned *to, size_t count)
{
  return __upsweep_generate(generator, to, count, std::uniform_int_distribution<unsigned>());
}
inline curandStatus curandGenerateUniform(curandGenerator_t generator, float *to, size_t count)
{
  return __upsweep_generate(generator, to, count, std::uniform_real_distribution<float>());
}
inline curandStatus curandGenerateNormal(curandGenerator_t generator, float *to, size_t count,
                                         float mean, float deviation)
{
  return __upsweep_generate(generator, to, count, std::normal_distribution<float>(mean, deviation));
}
